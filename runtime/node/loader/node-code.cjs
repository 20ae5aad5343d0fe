// Compiles each of Node's built-in modules from trained bytecode just before Node compiles it. V8 then
// finds the script that it already has.
"use strict";

const { BuiltinModule, internalBinding } = require("internal/bootstrap/realm");
const { apply, table } = require("./builtins.cjs");

class NodeCode {
  /** The texts of those that have no bytecode yet, by their names. @type {Map<string, string>} */
  #lacking = table();
  /** @type {Record<string, string> | undefined} */
  #texts;
  #run;

  /** @param {import("./run.cjs").Run} run */
  constructor(run) {
    this.#run = run;
  }

  install() {
    const nodes = BuiltinModule.prototype.compileForInternalLoader;
    const precompile = (/** @type {string} */ id) => this.#precompile(id);
    if (typeof nodes !== "function") return;
    BuiltinModule.prototype.compileForInternalLoader = function () {
      if (!this.loaded && !this.loading) precompile(this.id);
      return apply(nodes, this, arguments);
    };
  }

  /** @param {string} id */
  #precompile(id) {
    const run = this.#run;
    const text = (this.#texts ??= internalBinding("builtins").natives)?.[id];
    if (typeof text !== "string" || !run.cache.precompileBuiltin(text, `node:${id}`)) return;
    this.#lacking.set(`node:${id}`, text);
    run.scheduleSave();
  }

  serializeAll() {
    const lacking = this.#lacking;
    this.#lacking = table();
    if (this.#run.v8.isInspected()) return;
    lacking.forEach((text, name) => this.#run.cache.serializeBuiltin(text, name));
  }
}

module.exports = { NodeCode };
