// Replays the resolution of imports, while no hook would have been asked.
"use strict";

const { defaultGetFormatWithoutErrors } = require("internal/modules/esm/get_format");
const { URL } = require("internal/url");
const { apply, plain, startsWith } = require("./builtins.cjs");
const { pathOf, urlOf } = require("./urls.cjs");

/** @typedef {import("./internals").Resolved} Resolved */

/** @param {import("./start.cjs").Parts} parts @param {any} methods those of Node's loader */
function installResolving({ run, foreign, modules }, methods) {
  const { cache } = run;
  let isFirst = true;

  /** @param {import("./addon").ModuleId} id */
  function resultFor(id) {
    const result = /** @type {Resolved} */ (plain());
    result.url = urlOf(modules.pathOf(id));
    result.format = cache.formatOf(id) ?? defaultGetFormatWithoutErrors(new URL(result.url), {});
    return result;
  }

  /** @param {string} name @param {boolean} takesRequest whether it gets the importer and then a request */
  function intercept(name, takesRequest) {
    const nodes = methods[name];
    methods[name] = function (/** @type {any} */ first, /** @type {any} */ second) {
      const specifier = takesRequest ? second.specifier : first;
      const parentURL = takesRequest ? first : second;
      if (isFirst && parentURL === undefined)
        run.begin(pathOf(`${specifier}`), !foreign.isPreceded);
      isFirst = false;
      const isPlain = typeof specifier === "string" && !startsWith(specifier, "node:");
      const importer = isPlain && pathOf(parentURL);
      if (!importer || !foreign.leavesFilesAlone || !foreign.leavesPathsAlone)
        return apply(nodes, this, arguments);

      const id = modules.idOf(importer);
      const replayed = id === null ? null : cache.replayImport(id, specifier);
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
