// Replays the resolution of imports, in place of Node's own resolver and never of a hook.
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
  /** @type {import("./below-hooks.cjs").Call | undefined} */
  let callWithHooks;

  /** @param {string} importer @param {string} specifier */
  function replay(importer, specifier) {
    const from = modules.idOf(importer);
    const id = from === null ? null : cache.replayImport(from, specifier);
    if (id === null) return undefined;
    const result = /** @type {Resolved} */ (plain());
    result.url = urlOf(modules.pathOf(id));
    result.format = cache.formatOf(id) ?? defaultGetFormatWithoutErrors(new URL(result.url), {});
    return result;
  }

  /** @param {string} importer @param {string} specifier @param {Resolved} result Node's */
  function record(importer, specifier, result) {
    const target = pathOf(result.url);
    if (target && urlOf(target) === result.url) {
      cache.recordAnswer(importer, specifier, true, target);
      run.scheduleSave();
    }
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
      if (importer && foreign.leavesFilesAlone && foreign.leavesPathsAlone)
        return (
          replay(importer, specifier) ?? record(importer, specifier, apply(nodes, this, arguments))
        );
      // Node 22 keeps the hooks' answers and its own in one table.
      if (!importer || !takesRequest || !foreign.hasOnlySyncHooks)
        return apply(nodes, this, arguments);
      callWithHooks ??= require("./below-hooks.cjs").installBelowHooks(
        foreign,
        methods,
        replay,
        record,
      );
      return callWithHooks(nodes, this, arguments);
    };
  }
  const takesRequests = "getOrCreateModuleJob" in methods;
  intercept("resolveSync", takesRequests);
  if (!takesRequests) intercept("resolve", false);
}

module.exports = { installResolving };
