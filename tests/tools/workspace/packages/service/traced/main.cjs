const { createServer } = require("node:http");
const app = require("../app.cjs");
const { askOnce } = require("../client.cjs");

askOnce(createServer(app), "/stock/tea").then(console.log);
