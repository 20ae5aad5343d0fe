"use strict";

const { createHash } = require("node:crypto");

/** In hexadecimal, as the addon takes keys. @param {string | Buffer} data */
const hash = (data) => createHash("sha256").update(data).digest("hex");

/** @param {unknown[]} values anything that JSON can hold */
const hashOf = (...values) => hash(JSON.stringify(values));

module.exports = { hash, hashOf };
