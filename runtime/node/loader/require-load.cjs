// Serves the sources and the bytecode of CommonJS modules.
"use strict";

const { dirname } = require("path");
const { Uint8Array, apply, endsWith, isWellFormed } = require("./builtins.cjs");
const { Module, hasMapInUse, nodesCompile } = require("./foreign.cjs");
const { makeRequire } = require("./require-function.cjs");
const { urlOf } = require("./urls.cjs");
const { compile } = require("./v8-state.cjs");

/**
 * @param {object} parts
 * @param {import("./run.cjs").Run} parts.run
 * @param {import("./foreign.cjs").Foreign} parts.foreign
 * @param {import("./compile-cache.cjs").CompileCache} parts.compileCache
 * @param {import("./import-switch.cjs").ImportSwitch} parts.imports
 * @param {symbol | undefined} parts.isExecuting marks a module whose body is running
 */
function installLoading({ run, foreign, compileCache, imports, isExecuting }) {
  const { cache, v8 } = run;
  const nodesReader = Module._extensions[".js"];
  /** The module on its way from the reader to the compiler. @type {import("./addon").Served | null} */
  let served = null;
  let servedFile = "";

  if (foreign.found.reader && foreign.found.compiler) {
    Module._extensions[".js"] = function (module, filename) {
      const isPlain =
        typeof filename === "string" && filename[0] === "/" && foreign.leavesFilesAlone;
      served = isPlain && run.begin(filename) ? cache.serve(filename) : null;
      if (!served) return apply(nodesReader, this, arguments);
      servedFile = filename;
      module._compile(served.text, filename, served.isDeclared ? "commonjs" : undefined);
    };
  }

  /** @type {import("./internals").Instance["_compile"]} */
  Module.prototype._compile = function (text, filename, format) {
    const isFile = typeof text === "string" && typeof filename === "string" && filename[0] === "/";
    if (!isFile || !(this instanceof Module) || !run.begin(filename)) {
      compileCache.bypass(filename, false);
      return apply(nodesCompile, this, arguments);
    }

    const compiled = prepare(this, text, filename, format);
    const outer = imports.enter(compiled === "module");
    try {
      if (typeof compiled === "string") return apply(nodesCompile, this, arguments);
      const { exports } = this;
      const parameters = [
        exports,
        makeRequire(this, isExecuting),
        this,
        filename,
        dirname(filename),
      ];
      if (isExecuting) this[isExecuting] = true;
      const result = apply(compiled, exports, parameters);
      if (isExecuting) this[isExecuting] = false;
      return result;
    } finally {
      imports.leave(outer);
    }
  };

  /**
   * @param {NodeJS.Module} module
   * @param {string} text
   * @param {string} filename
   * @param {string | undefined} format
   * @returns {Function | "commonjs" | "module"} its function, or what Node may make of it
   */
  function prepare(module, text, filename, format) {
    const fromImage = served?.text === text && servedFile === filename ? served : null;
    served = null;
    if (!foreign.found.compiler || (typeof format === "string" && endsWith(format, "typescript"))) {
      if (!foreign.found.compiler)
        cache.miss("foreign_hooks", "Module.prototype._compile was replaced first");
      cache.yieldToProgram();
      compileCache.entrust(filename, urlOf(filename));
      return format === "commonjs" || format === "commonjs-typescript" ? "commonjs" : "module";
    }
    if (format === "module") return offerModule(module, text, filename);
    if (!foreign.leavesWrapperAlone) {
      cache.miss("foreign_hooks", "Module.wrap was replaced");
      cache.countUncached();
      return "commonjs";
    }
    // Only Node can register a source map.
    const hasMap = hasMapInUse(text);
    const isInspected = v8.isInspected();
    // The addon takes text as UTF-8, in which lone surrogates all look alike.
    if (hasMap || isInspected || !(fromImage || isWellFormed(text))) {
      if (format === undefined && !isCommonJs(text, filename, fromImage))
        return offerModule(module, text, filename);
      cache.yieldToProgram();
      compileCache.offer(filename, filename, text, false, isInspected);
      return "commonjs";
    }
    try {
      return (
        (fromImage && compileServed(fromImage, filename)) ??
        compileArrived(text, filename) ??
        "module"
      );
    } catch {
      // It is an ES module, or else Node will throw its own error.
      return format === undefined ? offerModule(module, text, filename) : "commonjs";
    }
  }

  /** @param {string} text @param {string} filename @param {unknown} fromImage */
  function isCommonJs(text, filename, fromImage) {
    try {
      return !!(fromImage ?? compile(text, filename, undefined, false));
    } catch {
      return false;
    }
  }

  /** @param {NodeJS.Module} module @param {string} text @param {string} filename @returns {"module"} */
  function offerModule(module, text, filename) {
    // Node imports an entry afresh.
    if (!imports.areHooked) {
      compileCache.bypass(urlOf(filename), true);
      cache.countUncached();
    } else if (module.id !== ".") {
      cache.yieldToProgram();
      compileCache.offer(filename, urlOf(filename), text, true, v8.isInspected());
    }
    return "module";
  }

  /** @param {import("./addon").Served} module @param {string} filename */
  function compileServed({ ticket, text, start, end }, filename) {
    const bytecode = new Uint8Array(/** @type {ArrayBuffer} */ (run.bytecode), start, end - start);
    const compiled = compile(text, filename, bytecode, false);
    if (compiled.cachedDataRejected) return undefined;
    cache.count(ticket, true);
    run.add({ ticket, text, filename, compiled }, true);
    return compiled;
  }

  /** @param {string} text @param {string} filename */
  function compileArrived(text, filename) {
    run.refreshFlags();
    const arrived = cache.arrive(filename, text);
    if (!arrived) return run.learned();
    const { ticket, bytecode, isTrained } = arrived;
    const cannotWait = !bytecode && (run.isPooled || cache.changesV8Flags());
    const compiled = compile(text, filename, bytecode, cannotWait);
    const isCached = bytecode !== undefined && !compiled.cachedDataRejected;
    cache.count(ticket, isCached);
    if (compiled.cachedData) cache.keep(ticket, compiled.cachedData, run.isPooled);
    run.add({ ticket, text, filename, compiled }, isCached && isTrained);
    return compiled;
  }
}

module.exports = { installLoading };
