// Converts between paths and file URLs. A graph names each module many times, so both are kept.
"use strict";

const { fileURLToPath, pathToFileURL } = require("url");

/** @type {Map<string, string>} */
const urls = new Map();
/** @type {Map<string, string>} */
const paths = new Map();

/** @param {string} path absolute */
function urlOf(path) {
  let url = urls.get(path);
  if (url === undefined) {
    url = isPlain(path) ? `file://${path}` : pathToFileURL(path).href;
    urls.set(path, url);
    paths.set(url, path);
  }
  return url;
}

/** @param {string | undefined} url @returns {string | undefined} */
function pathOf(url) {
  if (typeof url !== "string" || !url.startsWith("file:///")) return undefined;
  try {
    return paths.get(url) ?? fileURLToPath(url);
  } catch {
    // Node will refuse this URL itself.
    return undefined;
  }
}

/** Whether no character needs an escape, and no step could be dropped. @param {string} path */
function isPlain(path) {
  return (
    /^[\w/.@+-]+$/.test(path) &&
    !path.includes("//") &&
    !path.includes("/./") &&
    !path.includes("/../")
  );
}

module.exports = { pathOf, urlOf };
