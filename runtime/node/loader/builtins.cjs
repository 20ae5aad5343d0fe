// Built-in functions as they were before the program ran. It may replace them, or spy on them.
"use strict";

const { apply } = Reflect;

/**
 * @template {(...parameters: any[]) => any} Method
 * @param {Method} method
 * @returns {(self: unknown, ...parameters: Parameters<Method>) => ReturnType<Method>}
 */
const unbound = (method) => Function.prototype.call.bind(method);

/** A map from strings that inherits nothing. @returns {Record<string, any>} */
const table = () => /** @type {any} */ ({ __proto__: null });

module.exports = {
  Uint8Array,
  apply,
  endsWith: unbound(String.prototype.endsWith),
  getOwnPropertySymbols: Object.getOwnPropertySymbols,
  has: unbound(Set.prototype.has),
  includes: unbound(String.prototype.includes),
  isFrozen: Object.isFrozen,
  isWellFormed: unbound(String.prototype.isWellFormed),
  join: unbound(Array.prototype.join),
  keys: Object.keys,
  lastIndexOf: unbound(String.prototype.lastIndexOf),
  matches: unbound(RegExp.prototype.exec),
  slice: unbound(String.prototype.slice),
  sliceArray: unbound(Array.prototype.slice),
  startsWith: unbound(String.prototype.startsWith),
  table,
  values: Object.values,
};
