// One thread's run: when it begins, when its bytecode is made, and when it ends.
"use strict";

const { setTimeout } = require("timers");
const { apply, table } = require("./builtins.cjs");
const { onExit } = require("./exit.cjs");
const { Module } = require("./foreign.cjs");

/** A program that has loaded nothing for this long has probably started. */
const QUIET_MS = 1000;
/** A pool may end its worker at any moment. */
const POOL_QUIET_MS = 20;
/** One that keeps loading is saved after this many such waits. */
const MAX_WAITS = 4;

/**
 * A compiled module. Holding its function keeps V8 from dropping what it has compiled.
 * @typedef {{ ticket: number, model: Function, text: string, name: string, compiled: unknown }} Unit
 */

const { _findPath } = Module;

/** An earlier preload's fake timer may be only a number. @param {() => void} work @param {number} ms */
const later = (work, ms) => setTimeout(work, ms)?.unref?.();

/** @param {string} script as Node was given it */
function findEntry(script) {
  const key = `${script}\0`;
  const wasKnown = key in Module._pathCache;
  try {
    return apply(_findPath, Module, [script, null, true]) || undefined;
  } catch {
    // Under `-e` it is only an argument, and may be a folder with a broken `package.json`.
    return undefined;
  } finally {
    // Node must look again, since a later preload may add an extension.
    if (!wasKnown) delete Module._pathCache[key];
  }
}

class Run {
  /** Workers get a stub in place of `chdir`. */
  isWorker = "disabled" in process.chdir;
  isPooled = this.isWorker || process.send !== undefined;
  /** Makes Node write the entries of its compile cache. */
  flushEntries = () => {};
  /** @type {"waiting" | "finding" | "active" | "over"} */
  #state = "waiting";
  /** Units whose bytecode has not been through a run of this program. @type {Unit[]} */
  #untrained = [];
  /** The latest unit of each file. @type {Map<string, Unit>} */
  #units = table();
  #isLoaderKept;
  #learns;
  #script;
  #isUnsettled;
  #hasNews = false;
  #isWaiting = false;

  /** @param {import("./addon").Cache} cache @param {import("./v8-state.cjs").V8State} v8 */
  constructor(cache, v8) {
    this.#isLoaderKept = cache.isLoaderKept;
    this.#isUnsettled = !this.#isLoaderKept;
    this.#learns = !cache.isReadOnly;
    this.cache = cache;
    this.v8 = v8;
    this.canReplay = cache.canReplay && process.env.NODE_PRESERVE_SYMLINKS !== "1";
    this.hasAsyncHooks = cache.hasAsyncHooks;
    this.#script = this.isWorker || process.argv[1]?.[0] !== "/" ? undefined : process.argv[1];
    onExit(() => this.#end());
  }

  /**
   * Says whether the cache is in use. A worker, or `node -e`, is known by its first file.
   * @param {string} [filename] the file that is about to load
   * @param {boolean} [isEntryImport] whether no program code has run, or will until it has loaded
   */
  begin(filename, isEntryImport = false) {
    if (this.#state !== "waiting") return this.#state === "active";
    const script = this.#script;
    // Another tool's patch of `fs` may call `require` meanwhile.
    this.#state = "finding";
    const entry = (script && script !== filename && findEntry(script)) || filename;
    this.#state = "waiting";
    if (entry) {
      this.#state = this.cache.begin(entry) ? "active" : "over";
      if (!isEntryImport) this.cache.yieldToProgram();
      if (this.cache.setIsLoading(true)) {
        later(() => this.cache.setIsLoading(false), QUIET_MS);
      }
    }
    return /** @type {string} */ (this.#state) === "active";
  }

  /** Some programs leave no time for making bytecode after they have run. @param {Unit} unit */
  handInEarly(unit) {
    if (this.#learns && (this.isPooled || this.cache.changesV8Flags()))
      this.#handIn(unit, this.isPooled);
  }

  /** @param {Unit} unit @param {boolean} isTrained */
  add(unit, isTrained) {
    if (!this.#learns) return;
    this.#units.set(unit.name, unit);
    if (isTrained) return;
    this.#untrained[this.#untrained.length] = unit;
    this.learned();
  }

  /** Notes that there is something to save. Services never exit, so it is saved soon. */
  learned() {
    this.#isUnsettled = this.#hasNews = true;
    if (this.#learns && !this.#isWaiting) this.#wait(MAX_WAITS);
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
    later(proceed, this.isPooled ? POOL_QUIET_MS : QUIET_MS);
  }

  /**
   * Hands in bytecode, now that it holds the functions that have been called, and starts saving.
   * @param {boolean} [isEnding] whether the program has done all that it will
   */
  settle(isEnding = false) {
    if (this.#state !== "active" || !this.#learns || !(this.#isUnsettled || isEnding)) return;
    const isRicher = this.cache.isRicherRun();
    if (!this.#isUnsettled && !isRicher) return;
    const untrained = this.#untrained;
    this.#untrained = [];
    this.#isUnsettled = false;
    // Under coverage, bytecode would be made with counters in it.
    if (!this.v8.isInspected()) {
      if (isRicher) this.#units.forEach((unit) => this.#handIn(unit, false));
      else for (let n = 0; n < untrained.length; n++) this.#handIn(untrained[n], false);
      if (!this.#isLoaderKept) this.cache.keepLoader();
      this.#isLoaderKept = true;
    }
    this.flushEntries();
    this.cache.settle();
  }

  /** @param {Unit} unit @param {boolean} atOnce */
  #handIn({ ticket, model, text, name }, atOnce) {
    try {
      this.cache.train(ticket, model, text, name, atOnce);
    } catch {
      // The stack is nearly full, or the text is no longer valid under V8's flags.
    }
  }

  #end() {
    this.settle(true);
    // A warm start calls other functions of the loader than a cold one.
    if (this.#learns && !this.v8.isInspected() && this.cache.isFirstWarmRun())
      this.cache.keepLoader();
    this.#state = "over";
    this.cache.end(!this.isWorker);
  }
}

module.exports = { Run };
