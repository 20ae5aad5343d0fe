import { name, priceOf } from "host:tenant";
import * as rules from "./rules/standard.mjs";

let orders = 0;

/** @param {string} item */
export async function order(item) {
  const cents = rules.charge(await priceOf(item));
  return `${name}: order ${++orders}, ${item} for ${cents} cents`;
}
