// TypeScript whose types Node strips. Node still decides when to strip, and words the errors, but the
// stripper itself is loaded only for a file that the cache does not know.
"use strict";

const { BuiltinModule, internalBinding } = require("internal/bootstrap/realm");
const { getOptionValue } = require("internal/options");
const {
  Proxy,
  alone,
  apply,
  endsWith,
  hasLines,
  includes,
  isWellFormed,
  matches,
  ownKeys,
  slice,
} = require("./builtins.cjs");
const { pathOf, urlOf } = require("./urls.cjs");

const STRIPPERS = ["internal/deps/amaro/dist/index", "internal/deps/amaro/dist/internal"];

/** @param {string} path */
const isTypeScript = (path) =>
  endsWith(path, ".ts") || endsWith(path, ".mts") || endsWith(path, ".cts");

/**
 * Node ends a stripped text with a comment that names the file, which would tie its bytecode to one
 * path. Where the script has that name anyway, the comment says nothing.
 * @param {string} text
 * @param {string} name the script's
 */
function withoutName(text, name) {
  const comment = `\n\n//# sourceURL=${name}`;
  if (!endsWith(text, comment) || matches(/\s/, name)) return text;
  const rest = slice(text, 0, -comment.length);
  return includes(rest, "sourceURL=") || includes(rest, "sourceMappingURL=") ? text : rest;
}

/** Node keeps it under a symbol of its own. @param {import("./internals").Instance} module */
function urlOfModule(module) {
  const keys = ownKeys(module);
  for (let n = 0; n < keys.length; n++) {
    const key = keys[n];
    if (typeof key === "symbol" && key.description === "kURL") return module[key];
  }
}

class TypeScript {
  /** Whether Node only strips types. It can also transform them, or be told to do neither. */
  isCached;
  #run;
  #compileCache;

  /** @param {import("./run.cjs").Run} run @param {import("./compile-cache.cjs").CompileCache} compileCache */
  constructor(run, compileCache) {
    this.#run = run;
    this.#compileCache = compileCache;
    this.isCached =
      run.release.loadsImportsAtOnce &&
      (getOptionValue("--strip-types") ?? getOptionValue("--experimental-strip-types")) &&
      !getOptionValue("--experimental-transform-types");
    if (!this.isCached) return;
    run.cache.allowStripping();
    for (let n = 0; n < STRIPPERS.length; n++) this.#standIn(BuiltinModule.map.get(STRIPPERS[n]));
  }

  /** @param {import("./internals").Builtin | undefined} builtin */
  #standIn(builtin) {
    if (!builtin) return;
    const { cache } = this.#run;
    const load = builtin.compileForInternalLoader;
    const stripper = () => apply(load, builtin, []);
    /** @param {string} source @param {{ mode: string, filename?: string }} options */
    function transformSync(source, options) {
      const { filename, mode } = options;
      const path = mode === "strip-only" && (filename?.[0] === "/" ? filename : pathOf(filename));
      // The addon takes text as UTF-8, in which lone surrogates all look alike.
      if (!path || !isWellFormed(source)) return stripper().transformSync(source, options);
      const code = cache.stripped(path, source);
      if (code !== null) return alone({ code });
      const result = stripper().transformSync(source, options);
      if (!result.map) cache.noteStripped(path, source, result.code);
      return result;
    }
    /** @param {unknown} _ @param {string} name */
    const get = (_, name) => (name === "transformSync" ? transformSync : stripper()[name]);
    builtin.compileForInternalLoader = () => new Proxy({}, alone({ get }));
  }

  /** Call this before Node may strip a file. @param {string} path @param {string} url */
  prepare(path, url) {
    if (!this.isCached) return this.#compileCache.leave(path, url);
    this.#compileCache.bypass(path, false);
    this.#compileCache.bypass(url, true);
  }

  /**
   * The first step of Node's `_compile`, taken here so that the loader sees the text that V8 will.
   * @param {Function} compile Node's
   * @param {import("./internals").Instance} module
   * @param {[text: string, filename: string, format: string]} parameters
   * @returns {[text: string, filename: string, format: string | undefined] | undefined} what is left to compile
   */
  strip(compile, module, { 0: source, 1: filename, 2: typed }) {
    const url = urlOf(filename);
    const isNamedByUrl = hasLines(compile, ["ModuleTypes(content, filename, this[kURL]);"]);
    const isKnown = isNamedByUrl || hasLines(compile, ["ModuleTypes(content, filename);"]);
    if (!this.isCached || !isKnown) return void this.#compileCache.leave(filename, url);
    this.prepare(filename, url);
    const name = isNamedByUrl ? (urlOfModule(module) ?? url) : undefined;
    const { stripTypeScriptModuleTypes } = require("internal/modules/typescript");
    const text = stripTypeScriptModuleTypes(source, filename, name);
    const format = typed === "typescript" ? undefined : slice(typed, 0, -"-typescript".length);
    const { containsModuleSyntax } = internalBinding("contextify");
    const isModule = format ? format === "module" : containsModuleSyntax(text, filename);
    return [withoutName(text, isModule ? url : filename), filename, format];
  }
}

module.exports = { TypeScript, isTypeScript, withoutName };
