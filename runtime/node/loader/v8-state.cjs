// What a program can do to V8 that bears on bytecode: change its flags, and collect coverage.
"use strict";

const { includesItem } = require("./builtins.cjs");

class V8State {
  /** The built-in modules through which a program can change V8, or hook the loader. */
  hasLoaded = { v8: false, inspector: false, asyncHooks: false };
  loadList = /** @type {{ moduleLoadList: string[] }} */ (/** @type {unknown} */ (process))
    .moduleLoadList;
  #listed = 0;
  #cache;

  /** @param {import("./addon").Cache} cache */
  constructor(cache) {
    this.#cache = cache;
    this.notice();
  }

  /** Brings `hasLoaded` up to date. */
  notice() {
    const { hasLoaded } = this;
    const list = this.loadList;
    const from = this.#listed;
    if (from < list.length) {
      hasLoaded.v8 ||= includesItem(list, "NativeModule v8", from);
      hasLoaded.inspector ||= includesItem(list, "NativeModule inspector", from);
      hasLoaded.asyncHooks ||= includesItem(list, "NativeModule internal/modules/esm/hooks", from);
      this.#listed = list.length;
    }
    return hasLoaded;
  }

  /** Has the addon look at V8's flags, if the program can have changed them. */
  refreshFlags() {
    if (this.notice().v8) this.#cache.refreshFlags();
  }

  /** Whether a debugger listens, or coverage is being collected. Cached code has no counters. */
  isInspected() {
    if (!this.notice().inspector) return false;
    return require("inspector").url() !== undefined || this.#cache.hasCoverage();
  }
}

module.exports = { V8State };
