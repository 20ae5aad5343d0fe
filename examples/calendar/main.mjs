import { eachDayOfInterval, endOfMonth, format } from "date-fns";
import { chunk } from "lodash-es";

/**
 * @param {Date} first The first day of a month that begins on a Monday.
 * @returns {string[]} Its title, and a line for each week.
 */
function calendar(first) {
  const days = eachDayOfInterval({ start: first, end: endOfMonth(first) });
  const numbers = days.map((day) => format(day, "dd"));
  return [format(first, "MMMM yyyy"), ...chunk(numbers, 7).map((week) => week.join(" "))];
}

console.log(calendar(new Date(2027, 1, 1)).join("\n"));
