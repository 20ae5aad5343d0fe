// Replays the resolution of imports, and serves the sources and the bytecode of ES modules.
"use strict";

const { TextDecoder } = require("util");
const { endsWith, isFrozen, keys, startsWith, table } = require("./builtins.cjs");
const { pathOf, urlOf } = require("./urls.cjs");

/** @typedef {import("module").ResolveHookSync} Resolve */
/** @typedef {import("module").LoadHookSync} Load */

const IS_22 = startsWith(process.version, "v22.");

/** @param {string} path */
const isTypeScript = (path) =>
  endsWith(path, ".ts") || endsWith(path, ".mts") || endsWith(path, ".cts");

/**
 * A hook that answers by itself silences those behind it, so these do so only if there are none.
 * @param {import("./start.cjs").Parts} parts
 * @param {() => void} stepAside takes the hooks away until the next import
 * @returns {{ resolve: Resolve, load: Load }}
 */
function makeHooks({ run, foreign, compileCache, compiler }, stepAside) {
  const { cache, v8 } = run;
  const asked = table();
  const decoder = new TextDecoder();

  /** @type {Resolve} */
  function resolve(specifier, context, next) {
    // `require` comes by too, with no attributes.
    const importer = context.importAttributes && pathOf(context.parentURL);
    if (!importer || startsWith(specifier, "node:") || !foreign.leavesFilesAlone)
      return next(specifier, context);
    const replayed = cache.replayImport(importer, specifier);
    if (replayed) return { url: urlOf(replayed), shortCircuit: true };

    // Node loads CommonJS another way if a hook has resolved it.
    const result = next(specifier, context);
    if (IS_22 && result.format !== "module" && isFrozen(context.importAttributes)) {
      // It asks again to word the error for a missing export of CommonJS, which any hook spoils.
      const request = `${context.parentURL}\0${specifier}`;
      if (asked.get(request)) stepAside();
      asked.set(request, true);
    }
    const target = replayed === null && pathOf(result.url);
    if (target && urlOf(target) === result.url) {
      cache.witness(importer, specifier, true, target);
      run.learned();
    }
    return result;
  }

  /** @type {Load} */
  function load(url, context, next) {
    const path = context.importAttributes && pathOf(url);
    if (!path || !run.begin(path)) {
      if (context.importAttributes && !startsWith(url, "node:")) compileCache.bypass(url, true);
      return next(url, context);
    }
    const isAlone = foreign.leavesFilesAlone;
    if (!isAlone) cache.miss("foreign_hooks", `${path} was loaded through them`);

    if (isAlone && !v8.isInspected() && keys(context.importAttributes).length === 0) {
      const source = compiler.serveModule(path, url);
      if (source !== undefined) return { format: "module", source, shortCircuit: true };
      if (cache.isCommonJs(path)) return next(url, { ...context, format: "commonjs" });
    }
    // Node may strip types just to tell the format, so its entries are seen to first.
    const isStripped = isAlone && isTypeScript(path);
    if (isStripped) compileCache.entrust(path, url);

    const result = next(url, context);
    const { format, source } = result;
    if (format === "module" && source != null) {
      const text = typeof source === "string" ? source : decoder.decode(source);
      compiler.readyModule(path, url, text, null);
      return { ...result, source: text };
    }
    if (format === "module-typescript" && !isStripped) compileCache.entrust(path, url);
    return result;
  }

  return { resolve, load };
}

module.exports = { makeHooks };
