// Joins the loader's files, which the addon gives as one function each, and starts it.
"use strict";

/**
 * @this {Record<string, (module: object, require: (name: string) => unknown) => void>}
 * @param {(name: string) => unknown} builtin Node's own `require`, which reaches its internals
 * @param {import("./addon").Cache} cache
 * @param {import("./addon").Release} release
 * @param {Function} sample a function in the preload
 * @returns {string} why the loader did not start, or nothing
 */
function boot(builtin, cache, release, sample) {
  /** @type {Record<string, unknown>} */
  const loaded = { __proto__: null };
  /** @param {string} name @returns {any} */
  const requirePart = (name) => {
    if (!(name in this)) return builtin(name);
    if (!(name in loaded)) {
      const part = { exports: {} };
      this[name](part, requirePart);
      loaded[name] = part.exports;
    }
    return loaded[name];
  };
  /** @type {typeof import("./start.cjs")} */
  const { start } = requirePart("./start.cjs");
  return start(cache, release, sample);
}

module.exports = { boot };
