import { expect, test } from "vitest";
import { format } from "../src/format.js";

test("cents are shown as euros", () => {
  expect(format(270)).toBe("2.70 €");
});
