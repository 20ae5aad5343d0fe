const express = require("express");
const { route } = require("./routes.cjs");

module.exports = route(express());
