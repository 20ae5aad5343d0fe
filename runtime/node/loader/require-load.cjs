// Serves the sources and the bytecode of CommonJS modules.
"use strict";

const { dirname } = require("path");
const { apply, endsWith } = require("./builtins.cjs");
const { Module, hasMapInUse, nodesCompile } = require("./foreign.cjs");
const { makeRequire } = require("./require-function.cjs");
const { urlOf } = require("./urls.cjs");

/** Node 20's V8 does not look among the functions that it has compiled. */
const FINDS_FUNCTIONS = !process.version.startsWith("v20.");

/**
 * @param {import("./start.cjs").Parts} parts
 * @param {import("./import-switch.cjs").ImportSwitch} imports
 * @param {symbol | undefined} isExecuting marks a module whose body is running
 */
function installLoading({ run, foreign, compileCache, compiler }, imports, isExecuting) {
  const { cache, v8 } = run;
  const nodesReader = Module._extensions[".js"];
  /** The module on its way from the reader to the compiler. @type {import("./addon").Served | null} */
  let served = null;
  let servedFile = "";

  if (foreign.found.reader && foreign.found.compiler) {
    Module._extensions[".js"] = function (module, filename) {
      const isPlain =
        typeof filename === "string" && filename[0] === "/" && foreign.leavesFilesAlone;
      served = isPlain && run.begin(filename) ? cache.serve(filename, false) : null;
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
        makeRequire(this, foreign, isExecuting),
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
    const mayCache = (fromImage && !v8.isInspected()) || compiler.mayCache(text);
    if (!mayCache || (hasMap && !FINDS_FUNCTIONS)) {
      cache.yieldToProgram();
      compileCache.bypass(urlOf(filename), true);
      compiler.decline(filename, filename, false);
      return format === undefined ? "module" : "commonjs";
    }
    try {
      const compiled = compiler.commonJs(filename, text, fromImage);
      return compiled === null ? "module" : hasMap ? "commonjs" : compiled;
    } catch {
      // It is an ES module, or else Node will throw its own error.
      return format === undefined ? offerModule(module, text, filename) : "commonjs";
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
      compiler.readyModule(filename, urlOf(filename), text, null);
    }
    return "module";
  }
}

module.exports = { installLoading };
