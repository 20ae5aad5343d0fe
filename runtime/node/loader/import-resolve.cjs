// Replays the resolution of imports. Node looks in a cache just before its own resolver, and fills
// it just after, so a replay is a hit there.
"use strict";

const { defaultGetFormatWithoutErrors } = require("internal/modules/esm/get_format");
const { ResolveCache } = require("internal/modules/esm/module_map");
const { URL } = require("internal/url");
const { apply, define, endsWith, slice, startsWith, table } = require("./builtins.cjs");
const { pathOf, urlOf } = require("./urls.cjs");

/** How a key ends for a request with no attributes, and for one of JSON. */
const [PLAIN, JSON_TYPE] = [{}, { type: "json" }].map((attributes) =>
  ResolveCache.prototype.serializeKey("", attributes),
);

/** @param {string} key */
function specifierOf(key) {
  const ending = endsWith(key, PLAIN) ? PLAIN : endsWith(key, JSON_TYPE) && JSON_TYPE;
  return ending && !startsWith(key, "node:") && slice(key, 0, -ending.length);
}

/** @param {import("./start.cjs").Parts} parts */
function installResolving({ run, foreign }) {
  const { cache } = run;
  const { get: nodesGet, set: nodesSet } = ResolveCache.prototype;
  /** By the target's path. @type {Map<string, import("./internals").Resolved>} */
  const results = table();
  let isFirst = true;
  /** The request that Node is resolving, for want of an answer in the image. */
  let missed = { key: "", parentURL: "", importer: "", specifier: "" };

  /** @param {string} path */
  function resultFor(path) {
    let result = results.get(path);
    if (!result) {
      const url = urlOf(path);
      const format = cache.formatOf(path) ?? defaultGetFormatWithoutErrors(new URL(url), {});
      results.set(path, (result = { __proto__: null, url, format }));
    }
    return result;
  }

  /** @this {object} @param {string} key @param {string | undefined} parentURL */
  function get(key, parentURL) {
    const known = apply(nodesGet, this, arguments);
    const specifier = !known && specifierOf(key);
    if (isFirst && specifier && parentURL === undefined) run.begin(pathOf(specifier), true);
    isFirst = false;
    const importer = specifier && pathOf(parentURL);
    // Node 22 looks twice for an import within a `require`.
    if (!importer || !parentURL || (key === missed.key && parentURL === missed.parentURL))
      return known;
    if (!foreign.leavesFilesAlone || !foreign.paths.areNodes) return known;

    const replayed = cache.replayImport(importer, specifier);
    if (replayed === null) {
      missed = { key, parentURL, importer, specifier };
      return known;
    }
    const result = resultFor(replayed);
    apply(nodesSet, this, [key, parentURL, result]);
    return result;
  }

  /**
   * @this {object}
   * @param {string} key
   * @param {string | undefined} parentURL
   * @param {import("./internals").Resolved} result
   */
  function set(key, parentURL, result) {
    const target = key === missed.key && parentURL === missed.parentURL && pathOf(result.url);
    if (target && urlOf(target) === result.url) {
      cache.witness(missed.importer, missed.specifier, true, target);
      run.learned();
    }
    missed.key = "";
    return apply(nodesSet, this, arguments);
  }

  define(ResolveCache.prototype, "get", { value: get });
  define(ResolveCache.prototype, "set", { value: set });
}

module.exports = { installResolving };
