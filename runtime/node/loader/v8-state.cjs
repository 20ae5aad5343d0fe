// What a program can do to V8 that bears on bytecode: change its flags, and collect coverage.
"use strict";

const { compileFunction, constants } = require("vm");

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
const importModuleDynamically = constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;

/** @typedef {Function & { cachedData?: Buffer, cachedDataRejected?: boolean }} Compiled */

/**
 * Compiles a CommonJS module as Node does. Given the same text and name again, V8 finds the first
 * function, so that a cache made then holds all that has been compiled since.
 * @param {string} text
 * @param {string} filename
 * @param {Uint8Array | undefined} cachedData
 * @param {boolean} produceCachedData
 * @returns {Compiled}
 */
function compile(text, filename, cachedData, produceCachedData) {
  const options = {
    __proto__: null,
    filename,
    importModuleDynamically,
    cachedData,
    produceCachedData,
  };
  return compileFunction(text, PARAMETERS, /** @type {any} */ (options));
}

class V8State {
  /** The built-in modules through which a program can change V8, or hook the loader. */
  hasLoaded = { v8: false, inspector: false, asyncHooks: false };
  #loadList = /** @type {{ moduleLoadList: string[] }} */ (/** @type {unknown} */ (process))
    .moduleLoadList;
  #listed = 0;
  #probes = 0;

  /** @param {Uint8Array | undefined} knownProbe what a probe would give now */
  constructor(knownProbe) {
    this.firstProbe = knownProbe ?? this.#probe();
    this.notice();
  }

  /** Its bytecode shows V8's flags, and is longer if coverage adds counters to the branches. */
  #probe() {
    // Another offset makes V8 compile it afresh, and leaves the length of its bytecode alone.
    const options = {
      filename: "preheat:probe",
      lineOffset: ++this.#probes,
      produceCachedData: true,
    };
    const text = "return this.a || this.b || this.c || this.d || this.e";
    return /** @type {Buffer} */ (compileFunction(text, [], options).cachedData);
  }

  /** Brings `hasLoaded` up to date. */
  notice() {
    for (; this.#listed < this.#loadList.length; this.#listed++) {
      const name = this.#loadList[this.#listed];
      if (name === "NativeModule v8") this.hasLoaded.v8 = true;
      else if (name === "NativeModule inspector") this.hasLoaded.inspector = true;
      else if (name === "NativeModule internal/modules/esm/hooks") this.hasLoaded.asyncHooks = true;
    }
    return this.hasLoaded;
  }

  /** @returns {Buffer | undefined} bytecode with V8's current flags, if they can have changed */
  probeFlags() {
    return this.notice().v8 ? this.#probe() : undefined;
  }

  /** Whether a debugger listens, or coverage is being collected. Cached code has no counters. */
  isInspected() {
    if (!this.notice().inspector) return false;
    return (
      require("inspector").url() !== undefined || this.#probe().length !== this.firstProbe.length
    );
  }
}

/**
 * The first `import()` in a function from `vm` prints a warning that plain Node would not. This
 * makes that call, and ends it at the warning, before it reaches the module loader.
 */
function useUpWarning() {
  // On Node 20, code from a cache has forgotten how it may import, and the loader's may be that.
  /** @type {Function} */
  const importer = process.version.startsWith("v20.")
    ? compile("return import('')", "preheat:import", undefined, false)
    : (specifier = "") => import(specifier);
  const { emitWarning } = process;
  process.emitWarning = () => {
    throw null;
  };
  try {
    importer.call(undefined).catch(() => {});
  } finally {
    process.emitWarning = emitWarning;
  }
}

module.exports = { V8State, compile, useUpWarning };
