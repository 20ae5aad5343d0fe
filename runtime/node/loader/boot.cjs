// Joins the loader's files, which the addon gives as one function each, and starts it.
"use strict";

/**
 * @typedef {object} Host
 * @property {typeof import("./addon")} addon
 * @property {NodeJS.Module} preload the module that is running now
 * @property {import("./addon").Node} node
 * @property {import("./addon").Loader} loader
 * @property {import("vm").CompileFunctionOptions} options how the loader was compiled
 * @property {boolean} isCached whether V8 took the loader's bytecode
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
