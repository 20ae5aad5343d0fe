// Converts between paths and file URLs. A graph names each module many times, so both are kept.
"use strict";

const { fileURLToPath, pathToFileURL } = require("url");
const { matches, startsWith, table } = require("./builtins.cjs");

/** A character that may need an escape, or a step that a URL would drop. */
const NOT_PLAIN = /[^\w/.@+-]|\/\.{0,2}\//;

/** @type {Map<string, string>} */
const urls = table();
/** @type {Map<string, string>} */
const paths = table();

/** For a URL that is needed only once. @param {string} path absolute */
const toUrl = (path) => (matches(NOT_PLAIN, path) ? pathToFileURL(path).href : `file://${path}`);

/** @param {string} path absolute */
function urlOf(path) {
  let url = urls.get(path);
  if (url === undefined) {
    url = toUrl(path);
    urls.set(path, url);
    paths.set(url, path);
  }
  return url;
}

/** @param {string | undefined} url @returns {string | undefined} */
function pathOf(url) {
  if (typeof url !== "string") return undefined;
  try {
    return paths.get(url) ?? (startsWith(url, "file:///") ? fileURLToPath(url) : undefined);
  } catch {
    // Node will refuse this URL itself.
    return undefined;
  }
}

module.exports = { pathOf, toUrl, urlOf };
