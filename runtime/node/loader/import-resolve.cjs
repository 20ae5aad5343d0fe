// Replays the resolution of imports, while no hook would have been asked.
"use strict";

const { defaultGetFormatWithoutErrors } = require("internal/modules/esm/get_format");
const { URL } = require("internal/url");
const { apply, plain, startsWith, table } = require("./builtins.cjs");
const { pathOf, urlOf } = require("./urls.cjs");

/** @typedef {import("./internals").Resolved} Resolved */

/** @param {import("./start.cjs").Parts} parts @param {any} methods those of Node's loader */
function installResolving({ run, foreign }, methods) {
  const { cache } = run;
  /** By the target's path. @type {Map<string, Resolved>} */
  const results = table();
  let isFirst = true;

  /** @param {string} path */
  function resultFor(path) {
    let result = results.get(path);
    if (!result) {
      const url = urlOf(path);
      result = /** @type {Resolved} */ (plain());
      result.url = url;
      result.format = cache.formatOf(path) ?? defaultGetFormatWithoutErrors(new URL(url), {});
      results.set(path, result);
    }
    return result;
  }

  /** @param {string} name @param {boolean} takesRequest whether it gets the importer and then a request */
  function intercept(name, takesRequest) {
    const nodes = methods[name];
    methods[name] = function (/** @type {any} */ first, /** @type {any} */ second) {
      const specifier = takesRequest ? second.specifier : first;
      const parentURL = takesRequest ? first : second;
      if (isFirst && parentURL === undefined) run.begin(pathOf(`${specifier}`), true);
      isFirst = false;
      const isPlain = typeof specifier === "string" && !startsWith(specifier, "node:");
      const importer = isPlain && pathOf(parentURL);
      if (!importer || !foreign.leavesFilesAlone || !foreign.leavesPathsAlone)
        return apply(nodes, this, arguments);

      const replayed = cache.replayImport(importer, specifier);
      if (replayed !== null) return resultFor(replayed);
      const result = apply(nodes, this, arguments);
      const target = pathOf(result.url);
      if (target && urlOf(target) === result.url) {
        cache.recordAnswer(importer, specifier, true, target);
        run.scheduleSave();
      }
      return result;
    };
  }
  const takesRequests = "getOrCreateModuleJob" in methods;
  intercept("resolveSync", takesRequests);
  if (!takesRequests) intercept("resolve", false);
}

module.exports = { installResolving };
