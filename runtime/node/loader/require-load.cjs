// Serves the sources and the bytecode of CommonJS modules.
"use strict";

const { Module, kIsExecuting, kModuleSource } = require("internal/modules/cjs/loader");
const { makeRequireFunction, setHasStartedUserCJSExecution } = require("internal/modules/helpers");
const path = require("path");
const { apply, endsWith, includes } = require("./builtins.cjs");
const { urlOf } = require("./urls.cjs");

/** Whether Node registers a source map as it compiles this. @param {string} text */
const hasMapInUse = (text) => process.sourceMapsEnabled && includes(text, "sourceMappingURL=");

/** @param {import("./start.cjs").Parts} parts */
function installLoading({ run, foreign, compileCache, compiler, modules, typescript }) {
  const nodesCompile = Module.prototype._compile;
  const { cache, release, v8 } = run;
  /** Some releases take a flag in place of a format, and would compile an ES module. */
  const declared = nodesCompile.length > 2 ? "commonjs" : undefined;
  const nodesReader = Module._extensions[".js"];
  /** The module on its way from the reader to the compiler, and its text. @type {number | null} */
  let served = null;
  let servedText = "";
  let servedFile = "";

  if (foreign.hadNodesReader && foreign.hadNodesCompiler) {
    Module._extensions[".js"] = function (module, filename) {
      const isPlain =
        typeof filename === "string" && filename[0] === "/" && foreign.leavesFilesAlone;
      const id = isPlain && run.begin(filename) ? modules.idOf(filename) : null;
      const text = id === null ? null : cache.serve(id, false);
      // An import has read the file already, and the program may have changed it since.
      const read = kModuleSource && module[kModuleSource];
      served = null;
      if (id === null || text === null || (read ?? text) !== text)
        return apply(nodesReader, this, arguments);
      served = id;
      servedText = text;
      servedFile = filename;
      // The format says only what to do with another text, or with one that does not compile.
      const isDeclared = module._compile !== compile && cache.formatOf(id) === "commonjs";
      module._compile(text, filename, isDeclared ? declared : undefined);
    };
  }

  /** @type {import("./internals").Instance["_compile"]} */
  const compile = (Module.prototype._compile = function (text, filename, format) {
    const isFile = typeof text === "string" && typeof filename === "string" && filename[0] === "/";
    if (!isFile || !(this instanceof Module) || !run.begin(filename)) {
      compileCache.bypass(filename, false);
      return apply(nodesCompile, this, arguments);
    }

    /** @type {any} */
    let parameters = arguments;
    if (foreign.hadNodesCompiler && typeof format === "string" && endsWith(format, "typescript")) {
      cache.yieldToProgram();
      parameters = typescript().strip(nodesCompile, this, parameters);
      if (!parameters) return apply(nodesCompile, this, arguments);
    }
    const compiled = prepare(this, parameters[0], filename, parameters[2]);
    if (!compiled) return apply(nodesCompile, this, parameters);
    const folder = path.dirname(filename);
    const require = makeRequireFunction(this);
    const { exports } = this;
    setHasStartedUserCJSExecution();
    if (kIsExecuting) this[kIsExecuting] = true;
    const result = apply(compiled, exports, [exports, require, this, filename, folder]);
    if (kIsExecuting) this[kIsExecuting] = false;
    return result;
  });

  /**
   * @param {NodeJS.Module} module
   * @param {string} text
   * @param {string} filename
   * @param {string | boolean | undefined} format
   * @returns {Function | null | void} its function, unless Node has to compile it
   */
  function prepare(module, text, filename, format) {
    const fromImage = servedText === text && servedFile === filename ? served : null;
    served = null;
    if (!foreign.hadNodesCompiler) {
      cache.miss("foreign_hooks", "Module.prototype._compile was replaced first");
      cache.yieldToProgram();
      return compileCache.leave(filename, urlOf(filename));
    }
    if (format === "module" || format === true) return precompileRequired(module, text, filename);
    if (!foreign.leavesWrapperAlone) {
      cache.miss("foreign_hooks", "Module.wrap was replaced");
      return cache.countUncached();
    }
    // Only Node can register a source map, and an old V8 would not find the compiled function.
    const hasMap = hasMapInUse(text);
    const mayCache = (fromImage !== null && !v8.isInspected()) || compiler.mayCache(text);
    if (!mayCache || (hasMap && release.hasOldV8)) {
      cache.yieldToProgram();
      compileCache.bypass(urlOf(filename), true);
      return compiler.skip(filename, filename, false);
    }
    try {
      const compiled = compiler.commonJs(filename, text, fromImage);
      return hasMap ? null : compiled;
    } catch {
      // It is an ES module, or else Node will throw its own error.
      if (!format) precompileRequired(module, text, filename);
    }
  }

  /** @param {NodeJS.Module} module @param {string} text @param {string} filename */
  function precompileRequired(module, text, filename) {
    if (!release.loadsImportsAtOnce) {
      compileCache.bypass(urlOf(filename), true);
      cache.countUncached();
    } else if (module.id !== ".") {
      // Node imports an entry afresh.
      cache.yieldToProgram();
      compiler.precompileModule(filename, urlOf(filename), text, null);
    }
  }
}

module.exports = { installLoading };
