import { format } from "./format.js";
import { Discount, total } from "./total.js";

console.log(format(total(process.argv.slice(2).map(Number), Discount.Member)));
