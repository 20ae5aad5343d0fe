import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import app from "../app.cjs";
import { askOnce } from "../client.cjs";

test("any other item is not found", async () => {
  assert.equal(await askOnce(createServer(app), "/stock/coffee"), "404 {}");
});
