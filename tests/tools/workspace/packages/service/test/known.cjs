const assert = require("node:assert/strict");
const { createServer } = require("node:http");
const { test } = require("node:test");
const app = require("../app.cjs");
const { askOnce } = require("../client.cjs");

test("an item in stock has a count", async () => {
  assert.equal(await askOnce(createServer(app), "/stock/tea"), '200 {"count":3}');
});
