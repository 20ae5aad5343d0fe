// Replays the imports that synchronous hooks pass on to Node, as most do with most requests.
//
// Node looks in its table of earlier answers before it resolves, so the answer is given there. The
// table is not told the conditions, which a hook may change. One more hook, the innermost, sees them.
"use strict";

const { resolveHooks } = require("internal/modules/customization_hooks");
const { ResolveCache } = require("internal/modules/esm/module_map");
const { getDefaultConditions } = require("internal/modules/esm/utils");
const { alone, apply, endsWith, hasLines, isArray, slice, startsWith } = require("./builtins.cjs");
const { pathOf } = require("./urls.cjs");

/** @typedef {import("./internals").Resolved} Resolved */
/** @typedef {(method: Function, loader: unknown, parameters: IArguments) => unknown} Call */

const { shift, unshift } = Array.prototype;
/** The end of a key in the table, if the request has no attributes. */
const PLAIN = "::";

/** Whether Node's code still has what this file relies on. @param {object} methods */
const isKnown = (methods) =>
  hasLines(ResolveCache.prototype.serializeKey, [`return specifier + '${PLAIN}';`]) &&
  hasLines(methods.constructor, [
    "const cachedResult = this.#resolveCache.get(requestKey, parentURL);",
    "defaultResolve(specifier, context);\n    this.#resolveCache.set(requestKey, parentURL, result);",
  ]);

/** @param {unknown} conditions */
function areUsual(conditions) {
  const usual = getDefaultConditions();
  if (!isArray(conditions) || conditions.length !== usual.length) return false;
  for (let n = 0; n < usual.length; n++) if (conditions[n] !== usual[n]) return false;
  return true;
}

/**
 * @param {import("./foreign.cjs").Foreign} foreign
 * @param {object} methods those of Node's loader
 * @param {(importer: string, specifier: string) => Resolved | undefined} replay
 * @param {(importer: string, specifier: string, result: Resolved) => void} record
 * @returns {Call} what calls Node's method that runs the hooks
 */
function installBelowHooks(foreign, methods, replay, record) {
  if (!isKnown(methods)) return apply;
  let isUsual = false;

  const innermost = alone({
    /** @param {string} specifier @param {{ conditions: unknown }} context @param {Function} next */
    resolve(specifier, context, next) {
      isUsual = areUsual(context.conditions) && foreign.hasOnlySyncHooks;
      try {
        return next(specifier, context);
      } finally {
        isUsual = false;
      }
    },
  });

  /** @param {string} key @param {string | undefined} parentURL */
  const importerOf = (key, parentURL) =>
    isUsual && endsWith(key, PLAIN) && !startsWith(key, "node:") && pathOf(parentURL);

  const { get, set } = ResolveCache.prototype;
  /** @type {typeof get} */
  ResolveCache.prototype.get = function (key, parentURL) {
    const known = apply(get, this, arguments);
    const importer = !known && importerOf(key, parentURL);
    const replayed = importer && replay(importer, slice(key, 0, -PLAIN.length));
    if (replayed) apply(set, this, [key, parentURL, replayed]);
    return replayed || known;
  };
  /** @type {typeof set} */
  ResolveCache.prototype.set = function (key, parentURL, result) {
    const importer = importerOf(key, parentURL);
    if (importer) record(importer, slice(key, 0, -PLAIN.length), result);
    return apply(set, this, arguments);
  };

  return (method, loader, parameters) => {
    if (resolveHooks.length === 0 || resolveHooks[0] === innermost)
      return apply(method, loader, parameters);
    apply(unshift, resolveHooks, [innermost]);
    try {
      return apply(method, loader, parameters);
    } finally {
      apply(shift, resolveHooks, []);
    }
  };
}

module.exports = { installBelowHooks };
