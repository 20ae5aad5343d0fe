// Joins the loader's files, which the addon gives as one function each, and starts it.
"use strict";

/**
 * @typedef {object} Host
 * @property {import("./addon").Cache} cache
 * @property {NodeJS.Module} preload the module that is running now
 * @property {string} probeText
 * @property {import("vm").CompileFunctionOptions} probeOptions
 * @property {import("./v8-state.cjs").Compiled} probe that text, compiled with those
 * @property {{ filename: string, cachedData?: Uint8Array }} options how the loader was compiled
 */

/**
 * @this {Record<string, (module: object, require: (name: string) => unknown) => void>}
 * @param {(name: string) => unknown} builtin
 * @param {Host} host
 * @returns {string} why the loader did not start, or nothing
 */
function boot(builtin, host) {
  /** @type {Record<string, unknown>} */
  const loaded = { __proto__: null };
  /** @param {string} name @returns {any} */
  const requirePart = (name) => {
    if (!(name in loaded)) {
      const part = { exports: name in this ? {} : builtin(name) };
      if (name in this) this[name](part, requirePart);
      loaded[name] = part.exports;
    }
    return loaded[name];
  };
  /** @type {typeof import("./start.cjs")} */
  const { start } = requirePart("./start.cjs");
  return start(host);
}

module.exports = { boot };
