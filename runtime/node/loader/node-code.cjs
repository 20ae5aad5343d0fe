// Compiles the built-in modules that the program is known to load, from trained bytecode. When Node
// compiles one, V8 finds the script that it already has.
//
// This is done at the start, because a hook around Node's own step would add a frame to the stack, and
// Node counts frames to decide whom to warn of a deprecated module.
"use strict";

const { BuiltinModule, internalBinding } = require("internal/bootstrap/realm");
const { ownKeys, slice, startsWith, table } = require("./builtins.cjs");

const PREFIX = "NativeModule ";

const OBJECT = Object.prototype;

/**
 * Node assigns the texts to a plain object, which would run any setter that the program has put in
 * their way.
 * @returns {Record<string, string> | undefined}
 */
function textsByName() {
  const inherited = ownKeys(OBJECT);
  for (let n = 0; n < inherited.length; n++)
    if (BuiltinModule.exists(inherited[n])) return undefined;
  return internalBinding("builtins").natives;
}

class NodeCode {
  /** Those that have bytecode. @type {Map<string, true>} */
  #cached = table();
  #firstListed;
  #listed;
  #cache;
  #v8;

  /** @param {import("./addon").Cache} cache @param {import("./v8-state.cjs").V8State} v8 @param {string[]} names */
  constructor(cache, v8, names) {
    this.#cache = cache;
    this.#v8 = v8;
    this.#listed = this.#firstListed = v8.loadList.length;
    const texts = names.length > 0 && !v8.isInspected() && textsByName();
    for (let n = 0; texts && n < names.length; n++) {
      const name = names[n];
      if (cache.precompileBuiltin(n, texts[name] ?? "", `node:${name}`))
        this.#cached.set(name, true);
    }
  }

  /** Has the next `serializeNew` take them all again, with what has been called since. */
  forgetSerialized() {
    this.#listed = this.#firstListed;
    this.#cached = table();
  }

  /** Takes the bytecode of those that have loaded since the last call, and had none. */
  serializeNew() {
    const list = this.#v8.loadList;
    let texts;
    for (; this.#listed < list.length && !this.#v8.isInspected(); this.#listed++) {
      const line = list[this.#listed];
      const name =
        typeof line === "string" && startsWith(line, PREFIX) && slice(line, PREFIX.length);
      if (!name || this.#cached.get(name)) continue;
      const text = (texts ??= textsByName())?.[name];
      if (typeof text === "string") this.#cache.serializeBuiltin(name, text);
    }
  }
}

module.exports = { NodeCode };
