import { expect, test } from "vitest";
import { Discount, total } from "../src/total.js";

test("members pay less", () => {
  expect(total([100, 200], Discount.Member)).toBe(270);
});
