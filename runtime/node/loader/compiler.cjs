// Compiles modules from their bytecode, through the addon.
//
// An ES module, or CommonJS whose source map Node has to register, is then compiled by Node too. That
// costs little, since V8 finds the script that it already has for the same text and origin.
"use strict";

const { internalBinding } = require("internal/bootstrap/realm");
const { Module } = require("internal/modules/cjs/loader");
const { apply, isWellFormed, table } = require("./builtins.cjs");

const { containsModuleSyntax } = internalBinding("contextify");
const nodesCompile = Module.prototype._compile;
/** By this, Node knows an ES module of the program's when it imports. */
const MODULE_MODEL = internalBinding("symbols").source_text_module_default_hdo;

/** A function of a CommonJS module that Node alone compiled. @returns {Function} */
function commonJsModel() {
  const module = new Module("");
  apply(nodesCompile, module, ["exports.model = () => {}", "preheat:model"]);
  return module.exports.model;
}

class Compiler {
  #run;
  #compileCache;
  #commonJsModel;
  /** @type {Map<string, true> | undefined} */
  #importers;
  /** Node compiles a URL once, however often it is required. @type {Map<string, true>} */
  #urls = table();
  /** The ES module that was compiled last, on its way to being linked. */
  #lastUrl = "";
  #lastUnit = 0;

  /**
   * @param {import("./run.cjs").Run} run
   * @param {import("./compile-cache.cjs").CompileCache} compileCache
   * @param {Function | undefined} sample a function of a module that Node alone compiled
   */
  constructor(run, compileCache, sample) {
    this.#commonJsModel = sample;
    this.#run = run;
    this.#compileCache = compileCache;
  }

  /**
   * The function of a CommonJS module. Throws if the text is not one.
   * @param {string} filename
   * @param {string} text
   * @param {number | null} served the image's module, if the text is from there
   * @returns {Function | null} null if it is left to Node
   */
  commonJs(filename, text, served) {
    const { cache, release } = this.#run;
    if (release.hasOldV8)
      (this.#importers ??= require("./old-v8.cjs").restoreImports(cache)).set(filename, true);
    const model = (this.#commonJsModel ??= commonJsModel());
    return /** @type {Function | null} */ (this.#compile(model, filename, filename, text, served));
  }

  /**
   * Compiles an ES module from its bytecode just before Node compiles it.
   * @param {string} path
   * @param {string} url
   * @param {string} text
   * @param {number | null} served
   */
  precompileModule(path, url, text, served) {
    this.#lastUrl = "";
    if (this.#urls.get(url)) return;
    this.#urls.set(url, true);
    if (served === null && !this.mayCache(text)) return this.skip(path, url, true);
    try {
      this.#compile(MODULE_MODEL, path, url, text, served);
    } catch {
      // Node will throw its own error.
      this.skip(path, url, true);
    }
  }

  /**
   * The same for a target that the addon has just given for linking.
   * @param {import("./addon").ModuleId} id
   * @param {string} url
   * @returns {string | null} its text
   */
  precompileTarget(id, url) {
    const text = this.#run.cache.serveTarget(id);
    if (text === null) return null;
    this.#urls.set(url, true);
    this.#compile(MODULE_MODEL, "", url, text, id);
    return text;
  }

  /** The image's module that was just compiled for `url`, if it can be linked. @param {string} url */
  takeModule(url) {
    const isLast = url === this.#lastUrl;
    this.#lastUrl = "";
    return isLast && this.#run.cache.canLink(this.#lastUnit) ? this.#lastUnit : null;
  }

  /** @param {string} text */
  mayCache(text) {
    // The addon takes text as UTF-8, in which lone surrogates all look alike.
    if (!this.#run.v8.isInspected()) return isWellFormed(text);
    this.#run.cache.miss("stepped_aside", "the inspector is in use");
    return false;
  }

  /** Has Node compile a file from its text. @param {string} path @param {string} name @param {boolean} isModule */
  skip(path, name, isModule) {
    this.#compileCache.bypass(name, isModule);
    this.#run.cache.skip(path);
    this.#run.scheduleSave();
  }

  /**
   * @param {import("./addon").Model} model
   * @param {string} path
   * @param {string} name
   * @param {string} text
   * @param {number | null} served
   */
  #compile(model, path, name, text, served) {
    const run = this.#run;
    const id = served ?? this.#lookUp(path, name, text, model === MODULE_MODEL);
    if (id === null) return null;
    let compiled = run.cache.compile(id, model, text, name);
    if (compiled === null) {
      run.scheduleSave();
      compiled = run.cache.compile(id, model, text, name);
    }
    if (model === MODULE_MODEL) {
      this.#lastUrl = name;
      this.#lastUnit = id;
    }
    run.hold({ id, model, text, name, compiled });
    return compiled;
  }

  /** @param {string} path @param {string} name @param {string} text @param {boolean} isModule */
  #lookUp(path, name, text, isModule) {
    this.#run.v8.refreshFlags();
    this.#compileCache.bypass(name, isModule);
    const hasModuleSyntax = isModule ? () => containsModuleSyntax(text, path) : null;
    const id = this.#run.cache.lookUp(path, text, hasModuleSyntax);
    this.#run.scheduleSave();
    return id;
  }
}

module.exports = { Compiler };
