// Replays the resolution of imports, and serves the sources and the bytecode of ES modules.
"use strict";

const { pathOf, urlOf } = require("./urls.cjs");

/** @typedef {import("module").ResolveHookSync} Resolve */
/** @typedef {import("module").LoadHookSync} Load */

const TYPESCRIPT = [".ts", ".mts", ".cts"];

/**
 * A hook that answers by itself silences those behind it, so these do so only if there are none.
 * @param {import("./run.cjs").Run} run
 * @param {import("./foreign.cjs").Foreign} foreign
 * @param {import("./compile-cache.cjs").CompileCache} compileCache
 * @returns {{ resolve: Resolve, load: Load }}
 */
function makeHooks(run, foreign, compileCache) {
  const { cache, v8 } = run;
  const decoder = new (require("util").TextDecoder)();

  /** @type {Resolve} */
  function resolve(specifier, context, next) {
    // `require` comes by too, with no attributes.
    const importer = context.importAttributes && pathOf(context.parentURL);
    if (!importer || specifier.startsWith("node:") || !foreign.leavesFilesAlone)
      return next(specifier, context);
    const replayed = cache.replayImport(importer, specifier);
    if (replayed) return { url: urlOf(replayed), shortCircuit: true };

    // Node loads CommonJS another way if a hook has resolved it.
    const result = next(specifier, context);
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
    if (!path || !run.begin(path)) return next(url, context);
    compileCache.claim();
    const isInspected = v8.isInspected();
    const isAlone = foreign.leavesFilesAlone;
    if (!isAlone) cache.miss("foreign_hooks", `${path} was loaded through them`);

    if (isAlone && !isInspected && Object.keys(context.importAttributes).length === 0) {
      const source = cache.serveModule(path, url);
      if (source !== null) return { format: "module", source, shortCircuit: true };
      if (cache.isCommonJs(path)) return next(url, { ...context, format: "commonjs" });
    }
    // Node may strip types just to tell the format, so its entries are seen to first.
    const isStripped = isAlone && TYPESCRIPT.some((extension) => path.endsWith(extension));
    if (isStripped) compileCache.entrust(path, url);

    const result = next(url, context);
    const { format, source } = result;
    if (format === "module" && source != null) {
      compileCache.offer(
        path,
        url,
        typeof source === "string" ? source : decoder.decode(source),
        true,
        isInspected,
      );
    } else if (format === "module-typescript" && !isStripped) {
      compileCache.entrust(path, url);
    }
    return result;
  }

  return { resolve, load };
}

module.exports = { makeHooks };
