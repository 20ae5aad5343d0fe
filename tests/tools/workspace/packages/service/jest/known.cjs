/* global expect, test */
const { createServer } = require("node:http");
const app = require("../app.cjs");
const { askOnce } = require("../client.cjs");

test("an item in stock has a count", async () => {
  expect(await askOnce(createServer(app), "/stock/tea")).toBe('200 {"count":3}');
});
