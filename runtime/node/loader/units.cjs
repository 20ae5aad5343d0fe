// The compiled modules whose bytecode may yet be wanted. Holding a module's function keeps V8 from
// dropping what it has compiled, but must not keep alive what the program has let go.
"use strict";

const { Module } = require("internal/modules/cjs/loader");
const { table } = require("./builtins.cjs");

/**
 * @typedef {object} Unit
 * @property {import("./addon").UnitId} id
 * @property {import("./addon").Model} model
 * @property {string} text
 * @property {string} name
 * @property {unknown} compiled a CommonJS module's function
 */

/** In characters of source, as are all sizes here. */
const LONGEST_BETWEEN_SWEEPS = 4_000_000;
const LEAST_BUDGET = 250_000;

class Units {
  /** The latest of each name, the oldest first. @type {Map<string, Unit>} */
  #held = table();
  #size = 0;
  #sinceSweep = 0;
  #budget;
  #cache;
  #v8;

  /** @param {import("./addon").Cache} cache @param {import("./v8-state.cjs").V8State} v8 */
  constructor(cache, v8) {
    this.#cache = cache;
    this.#v8 = v8;
    this.#budget = Math.max(cache.spareHeap / 16, LEAST_BUDGET);
  }

  /** @param {Unit} unit */
  add(unit) {
    const earlier = this.#held.get(unit.name);
    if (earlier) this.#release(earlier);
    if (this.#sinceSweep > LONGEST_BETWEEN_SWEEPS || this.#size > this.#budget) this.#sweep();
    this.#held.set(unit.name, unit);
    this.#size += unit.text.length;
    this.#sinceSweep += unit.text.length;
  }

  serializeAll() {
    this.#held.forEach((unit) => this.#serialize(unit));
    this.#sweep();
  }

  /** @param {Unit} unit */
  #serialize({ id, model, text, name }) {
    try {
      // Under coverage, bytecode would be made with counters in it.
      if (!this.#v8.isInspected()) this.#cache.serialize(id, model, text, name);
    } catch {
      // The stack is nearly full, or the text is no longer valid under V8's flags.
    }
  }

  /** Lets go of what has left `require.cache`, and in a small heap of the oldest too. */
  #sweep() {
    const room = this.#size > this.#budget ? this.#budget / 2 : Infinity;
    this.#sinceSweep = 0;
    this.#held.forEach((unit) => {
      const isDropped = typeof unit.compiled === "function" && !(unit.name in Module._cache);
      if (!isDropped && this.#size <= room) return;
      this.#serialize(unit);
      this.#release(unit);
    });
  }

  /** @param {Unit} unit */
  #release({ id, text, name }) {
    this.#held.delete(name);
    this.#size -= text.length;
    this.#cache.release(id);
  }
}

module.exports = { Units };
