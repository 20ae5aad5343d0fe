/* global expect, test */
const { createServer } = require("node:http");
const app = require("../app.cjs");
const { askOnce } = require("../client.cjs");

test("any other item is not found", async () => {
  expect(await askOnce(createServer(app), "/stock/coffee")).toBe("404 {}");
});
