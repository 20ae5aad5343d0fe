// Joins the loader's files, which the addon gives as one function each, and starts it.
"use strict";

/**
 * @this {Record<string, (module: object, require: (name: string) => unknown) => void>}
 * @param {(name: string) => unknown} builtin
 * @param {import("./addon").Cache} cache
 * @param {NodeJS.Module} preload the module that is running now
 * @param {Function} sample a function in that module
 * @returns {string} why the loader did not start, or nothing
 */
function boot(builtin, cache, preload, sample) {
  // This is what `node:module` gives, without the time that it takes to load.
  /** @type {Record<string, unknown>} */
  const loaded = { __proto__: null, module: preload.constructor };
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
  return start(cache, preload, sample);
}

module.exports = { boot };
