// Built-in functions as they were before the program ran. It may replace them, or spy on them.
"use strict";

const { apply, construct } = Reflect;

/**
 * @template {(...parameters: any[]) => any} Method
 * @param {Method} method
 * @returns {(self: unknown, ...parameters: Parameters<Method>) => ReturnType<Method>}
 */
const unbound = (method) => Function.prototype.call.bind(method);

const { Map, Proxy } = globalThis;
const { defineProperty, setPrototypeOf } = Object;
const { delete: remove, forEach, get, set } = Map.prototype;
const TABLE = { __proto__: null, delete: remove, forEach, get, set };

/** A map that has only those methods. @returns {Map<any, any>} */
const table = () => setPrototypeOf(new Map(), TABLE);

/**
 * A `get` that a program adds to `Object.prototype` must not become a trap, or a getter.
 * @type {<Fields extends object>(fields: Fields) => Fields}
 */
const alone = (fields) => ({ __proto__: null, ...fields });

/**
 * A proxy leaves a function's name, length and stack frames as they are.
 * @template {Function} Original
 * @param {Original} original
 * @param {(original: Original, self: unknown, parameters: any[]) => unknown} call
 */
const intercepted = (original, call) => new Proxy(original, alone({ apply: call }));

/** @param {object} holder @param {string} name @param {PropertyDescriptor} descriptor */
const define = (holder, name, descriptor) => defineProperty(holder, name, alone(descriptor));

/** Inherits nothing, like an object with no prototype, but V8 copies it much faster. */
class Plain {}
setPrototypeOf(Plain.prototype, null);
/** @returns {object} */
const plain = () => new Plain();

const includes = unbound(String.prototype.includes);
const sourceOf = unbound(Function.prototype.toString);

/** Whether `code` is a function whose source has each of `lines`. @param {unknown} code @param {string[]} lines */
function hasLines(code, lines) {
  const source = typeof code === "function" ? sourceOf(code) : "";
  for (let n = 0; n < lines.length; n++) if (!includes(source, lines[n])) return false;
  return true;
}

module.exports = {
  Array,
  Proxy,
  alone,
  apply,
  construct,
  define,
  endsWith: unbound(String.prototype.endsWith),
  getPrototypeOf: Object.getPrototypeOf,
  hasLines,
  includes,
  includesItem: unbound(Array.prototype.includes),
  intercepted,
  isArray: Array.isArray,
  isWellFormed: unbound(String.prototype.isWellFormed),
  join: unbound(Array.prototype.join),
  keys: Object.keys,
  lastIndexOf: unbound(String.prototype.lastIndexOf),
  matches: unbound(RegExp.prototype.exec),
  ownKeys: Reflect.ownKeys,
  plain,
  resolved: Promise.resolve.bind(Promise),
  setPrototypeOf,
  slice: unbound(String.prototype.slice),
  sliceArray: unbound(Array.prototype.slice),
  startsWith: unbound(String.prototype.startsWith),
  table,
};
