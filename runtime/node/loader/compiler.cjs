// Compiles modules from their bytecode, through the addon.
//
// An ES module, or CommonJS whose source map Node has to register, is then compiled by Node too. That
// costs little, since V8 finds the script that it already has for the same text and origin.
"use strict";

const { apply, isWellFormed, table } = require("./builtins.cjs");
const { Module, nodesCompile } = require("./foreign.cjs");

/** @param {string} text @param {string} filename @param {string} format @returns {Function} */
function modelFrom(text, filename, format) {
  const module = new Module("");
  apply(nodesCompile, module, [text, filename, format]);
  return module.exports.model;
}

class Compiler {
  #run;
  #foreign;
  #compileCache;
  #commonJsModel;
  /** Null if there can be none. @type {Function | null | undefined} */
  #moduleModel;
  /** Node compiles a URL once, however often it is required. @type {Map<string, true>} */
  #urls = table();

  /**
   * @param {import("./run.cjs").Run} run
   * @param {import("./foreign.cjs").Foreign} foreign
   * @param {import("./compile-cache.cjs").CompileCache} compileCache
   * @param {Function | undefined} commonJsModel a function of a module that Node alone compiled
   */
  constructor(run, foreign, compileCache, commonJsModel) {
    this.#commonJsModel = commonJsModel;
    this.#run = run;
    this.#foreign = foreign;
    this.#compileCache = compileCache;
  }

  /**
   * The function of a CommonJS module. Throws if the text is not one.
   * @param {string} filename
   * @param {string} text
   * @param {import("./addon").Served | null} served
   * @returns {Function | null} null if it is left to Node
   */
  commonJs(filename, text, served) {
    this.#commonJsModel ??= modelFrom("exports.model = () => {}", "preheat:model", "commonjs");
    return /** @type {Function | null} */ (
      this.#compile(this.#commonJsModel, filename, filename, text, served)
    );
  }

  /**
   * The text of an ES module that the image has, readied for Node.
   * @param {string} path
   * @param {string} url
   */
  serveModule(path, url) {
    const served = this.#modelOfModules() ? this.#run.cache.serve(path, true) : null;
    if (served) this.readyModule(path, url, served.text, served);
    return served?.text;
  }

  /**
   * Readies the text of an ES module that Node is about to compile.
   * @param {string} path
   * @param {string} url
   * @param {string} text
   * @param {import("./addon").Served | null} served
   */
  readyModule(path, url, text, served) {
    if (this.#urls.get(url)) return;
    this.#urls.set(url, true);
    if (!served && !this.mayCache(text)) return this.decline(path, url, true);
    const model = this.#modelOfModules();
    if (!model) return this.#compileCache.entrust(path, url);
    try {
      this.#compile(model, path, url, text, served);
    } catch {
      // Node will throw its own error.
      this.decline(path, url, true);
    }
  }

  /** @param {string} text */
  mayCache(text) {
    // The addon takes text as UTF-8, in which lone surrogates all look alike.
    if (!this.#run.v8.isInspected()) return isWellFormed(text);
    this.#run.cache.miss("stepped_aside", "the inspector is in use");
    return false;
  }

  /** Has Node compile a file from its text. @param {string} path @param {string} name @param {boolean} isModule */
  decline(path, name, isModule) {
    this.#compileCache.bypass(name, isModule);
    if (!this.#run.cache.decline(path)) this.#run.learned();
  }

  /** Only `require` can have Node compile and run an ES module at once. */
  #modelOfModules() {
    if (this.#moduleModel !== undefined) return this.#moduleModel;
    this.#moduleModel = null;
    if (this.#foreign.found.compiler && this.#run.cache.mayRequireModules) {
      try {
        const path = "/node_modules/preheat/model.mjs";
        this.#moduleModel = modelFrom("export const model = () => {}", path, "module") ?? null;
      } catch {
        // It is switched off.
      }
    }
    return this.#moduleModel;
  }

  /**
   * @param {Function} model
   * @param {string} path
   * @param {string} name
   * @param {string} text
   * @param {import("./addon").Served | null} served
   */
  #compile(model, path, name, text, served) {
    const run = this.#run;
    const found = served ?? this.#arrive(path, name, text, model === this.#moduleModel);
    if (!found) return null;
    const { ticket } = found;
    const accepted = run.cache.compile(ticket, model, text, name);
    const compiled = accepted ?? run.cache.compile(ticket, model, text, name);
    const unit = { ticket, model, text, name, compiled };
    const arrived = served ? null : /** @type {import("./addon").Arrived} */ (found);
    if (arrived && !arrived.hasBytecode) run.handInEarly(unit);
    run.add(unit, accepted !== null && (arrived?.isTrained ?? true));
    return compiled;
  }

  /** @param {string} path @param {string} name @param {string} text @param {boolean} isModule */
  #arrive(path, name, text, isModule) {
    this.#run.v8.refreshFlags();
    this.#compileCache.bypass(name, isModule);
    const arrived = this.#run.cache.arrive(path, text, isModule);
    if (!arrived) this.#run.learned();
    return arrived;
  }
}

module.exports = { Compiler };
