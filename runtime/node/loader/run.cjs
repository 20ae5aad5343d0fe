// One thread's run: when it begins, when its bytecode is made, and when it ends.
"use strict";

const { setTimeout } = require("timers");
const { table } = require("./builtins.cjs");
const { onExit } = require("./exit.cjs");
const { Module } = require("./foreign.cjs");
const { compile } = require("./v8-state.cjs");

/** A program that has loaded nothing for this long has probably started. */
const QUIET_MS = 1000;
/** A pool may end its worker at any moment. */
const POOL_QUIET_MS = 20;
/** One that keeps loading is saved after this many such waits. */
const MAX_WAITS = 4;
/** With more than this, a start would see a full garbage collection. */
const LARGE_BYTECODE = 500_000;

/**
 * A compiled CommonJS module. Holding its function keeps V8 from dropping what it has compiled.
 * @typedef {{ ticket: number, text: string, filename: string, compiled: Function }} Unit
 */

/** Which modules' bytecode is made anew. @typedef {"none" | "untrained" | "all"} Training */

/** @returns {string | undefined} */
function findEntry() {
  const script = process.argv[1];
  if (!script?.startsWith("/")) return undefined;
  const found = Module._findPath(script, null, true);
  // Node must look again, since a later preload may add an extension.
  delete Module._pathCache[`${script}\0`];
  return found || undefined;
}

class Run {
  /** Workers get a stub in place of `chdir`. */
  isWorker = "disabled" in process.chdir;
  isPooled = this.isWorker || process.send !== undefined;
  /** Makes Node write the entries of its compile cache. @type {(training: Training) => void} */
  flushEntries = () => {};
  /** @type {"waiting" | "active" | "over"} */
  #state = "waiting";
  /** Units whose bytecode has not been through a run of this program. @type {Unit[]} */
  #untrained = [];
  /** The latest unit of each file. @type {Record<string, Unit>} */
  #units = table();
  #keepLoader;
  #isLoaderKept;
  #isUnsettled;
  #hasNews = false;
  #isWaiting = false;

  /**
   * @param {import("./addon").Cache} cache
   * @param {import("./v8-state.cjs").V8State} v8
   * @param {() => void} keepLoader saves the loader's own bytecode
   * @param {boolean} isLoaderKept
   */
  constructor(cache, v8, keepLoader, isLoaderKept) {
    this.#keepLoader = keepLoader;
    this.#isLoaderKept = isLoaderKept;
    this.#isUnsettled = !isLoaderKept;
    this.cache = cache;
    this.v8 = v8;
    this.canReplay = cache.canReplay && process.env.NODE_PRESERVE_SYMLINKS !== "1";
    this.hasAsyncHooks = cache.hasAsyncHooks;
    /** The bytecode of the image's modules. @type {ArrayBuffer | null} */
    this.bytecode = null;
    this.entry = this.isWorker ? undefined : findEntry();
    onExit(() => this.#end());
  }

  /**
   * Says whether the cache is in use. A worker, or `node -e`, is known by its first file.
   * @param {string} [filename] the file that is about to load
   * @param {boolean} [isEntryImport] whether no program code has run, or will until it has loaded
   */
  begin(filename, isEntryImport = false) {
    const entry = this.#state === "waiting" && (this.entry ?? filename);
    if (entry) {
      this.#state = this.cache.begin(entry) ? "active" : "over";
      this.bytecode = this.cache.bytecode();
      if (!isEntryImport) this.cache.yieldToProgram();
      if ((this.bytecode?.byteLength ?? 0) > LARGE_BYTECODE && this.cache.setIsLoading(true)) {
        setTimeout(() => this.cache.setIsLoading(false), QUIET_MS).unref();
      }
    }
    return this.#state === "active";
  }

  /** Tells the addon of V8's flags, in case the program has changed them. */
  refreshFlags() {
    const probe = this.v8.probeFlags();
    if (probe) this.cache.setV8Flags(probe);
  }

  /** @param {Unit} unit @param {boolean} isTrained */
  add(unit, isTrained) {
    this.#units[unit.filename] = unit;
    if (isTrained) return;
    this.#untrained[this.#untrained.length] = unit;
    this.learned();
  }

  /** Notes that there is something to save. Services never exit, so it is saved soon. */
  learned() {
    this.#isUnsettled = this.#hasNews = true;
    if (!this.#isWaiting) this.#wait(MAX_WAITS);
  }

  /** @param {number} waitsLeft */
  #wait(waitsLeft) {
    this.#isWaiting = true;
    this.#hasNews = false;
    const proceed = () => {
      this.#isWaiting = false;
      if (this.#hasNews && waitsLeft > 1) this.#wait(waitsLeft - 1);
      else this.settle();
    };
    setTimeout(proceed, this.isPooled ? POOL_QUIET_MS : QUIET_MS).unref();
  }

  /**
   * Hands in bytecode, now that it holds the functions that have been called, and starts saving.
   * @param {boolean} [isEnding] whether the program has done all that it will
   */
  settle(isEnding = false) {
    if (this.#state !== "active" || !(this.#isUnsettled || isEnding)) return;
    const isRicher = this.cache.isRicherRun();
    if (!this.#isUnsettled && !isRicher) return;
    const untrained = this.#untrained;
    this.#untrained = [];
    this.#isUnsettled = false;
    // Under coverage, bytecode would be made with counters in it.
    const training = this.v8.isInspected() ? "none" : isRicher ? "all" : "untrained";
    if (training !== "none") {
      if (isRicher) for (const filename in this.#units) this.#handIn(this.#units[filename]);
      else for (let n = 0; n < untrained.length; n++) this.#handIn(untrained[n]);
      if (!this.#isLoaderKept) this.#keepLoader();
      this.#isLoaderKept = true;
    }
    this.flushEntries(training);
    this.cache.settle();
  }

  /** @param {Unit} unit */
  #handIn({ ticket, text, filename }) {
    try {
      const { cachedData } = compile(text, filename, undefined, true);
      if (cachedData) this.cache.keep(ticket, cachedData, false);
    } catch {
      // The stack is nearly full, or the text is no longer valid under V8's flags.
    }
  }

  #end() {
    this.settle(true);
    // A warm start calls other functions of the loader than a cold one.
    if (!this.v8.isInspected() && this.cache.isFirstWarmRun()) this.#keepLoader();
    this.#state = "over";
    this.cache.end(!this.isWorker);
  }
}

module.exports = { Run };
