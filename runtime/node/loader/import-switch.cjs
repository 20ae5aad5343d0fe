// Has the hooks for ES modules registered only while an import is under way. Any hook makes every
// `require` slower, and these are only ever a shortcut, so an import that misses them is sound.
"use strict";

const { subscribe } = require("diagnostics_channel");
const { pathOf } = require("./urls.cjs");

const [MAJOR, MINOR] = process.versions.node.split(".").map(Number);
/** Before these, a hook changes how Node loads the CommonJS that an ES module imports. */
const HOOKS_ARE_NEUTRAL =
  MAJOR >= 26 || (MAJOR === 24 && MINOR >= 12) || (MAJOR === 22 && MINOR >= 23);
/** From these on, Node waits for the thread of asynchronous hooks whether or not there are others. */
const ALWAYS_BLOCKS = MAJOR >= 24;

/** What the innermost `require` is running. @typedef {"nothing" | "commonjs" | "module"} Context */

class ImportSwitch {
  #run;
  #foreign;
  #parts;
  /** @type {Context} */
  #context = "nothing";
  #pending = 0;
  #hasImported = false;
  /** @type {ReturnType<typeof import("./import-hooks.cjs").makeHooks> | undefined} */
  #hooks;
  /** @type {{ deregister(): void } | undefined} */
  #registered;
  #isOnHookThread;

  /** @param {import("./start.cjs").Parts} parts */
  constructor(parts) {
    const { run, foreign } = (this.#parts = parts);
    this.#run = run;
    this.#foreign = foreign;
    this.#isOnHookThread = run.isWorker && require("worker_threads").isInternalThread !== false;
    // Registering again makes these the outermost hooks, which see the text that V8 gets.
    foreign.onChange = () => {
      this.#switch(false);
      this.#update();
    };
    subscribe("tracing:module.import:start", (message) =>
      this.#started(/** @type {any} */ (message)),
    );
    subscribe("tracing:module.import:asyncStart", () => this.#ended());
  }

  /** Whether an import made now would go through the hooks. */
  get areHooked() {
    const foreign = this.#foreign;
    const isPossible = HOOKS_ARE_NEUTRAL && foreign.canHook && !this.#isOnHookThread;
    return isPossible && foreign.leavesPathsAlone && (ALWAYS_BLOCKS || !foreign.hasAsyncHooks);
  }

  /** @param {boolean} isModule @returns {Context} what to give to `leave` */
  enter(isModule) {
    const outer = this.#context;
    if (isModule) this.#prepare();
    this.leave(isModule ? "module" : "commonjs");
    return outer;
  }

  /** @param {Context} outer */
  leave(outer) {
    this.#context = outer;
    this.#update();
  }

  /** @param {{ url: unknown, parentURL?: string }} request */
  #started({ url, parentURL }) {
    const entry = parentURL === undefined && !this.#hasImported ? pathOf(`${url}`) : undefined;
    if (entry) this.#run.begin(entry, true);
    else this.#run.cache.yieldToProgram();
    this.#pending++;
    this.#prepare();
    this.leave(this.#context === "commonjs" ? "nothing" : this.#context);
  }

  #ended() {
    this.#pending--;
    this.#update();
    if (this.#pending === 0 && this.#run.isPooled) this.#run.settle();
  }

  #prepare() {
    this.#hasImported = true;
    this.#run.v8.refreshFlags();
    if (!HOOKS_ARE_NEUTRAL) {
      this.#run.cache.miss("stepped_aside", `Node ${process.version} cannot cache ES modules`);
    } else if (!this.areHooked) {
      this.#parts.compileCache.claim();
      this.#run.cache.miss("foreign_hooks", "ES modules are left to Node's own cache");
    }
  }

  #update() {
    const isImporting =
      this.#context === "module" || (this.#context === "nothing" && this.#pending > 0);
    this.#switch(isImporting && this.areHooked);
  }

  /** @param {boolean} isOn */
  #switch(isOn) {
    if (!isOn) {
      this.#registered?.deregister();
      this.#registered = undefined;
    } else if (!this.#registered) {
      const { makeHooks } = require("./import-hooks.cjs");
      const { resolve, load } = (this.#hooks ??= makeHooks(this.#parts, () => this.#switch(false)));
      this.#registered = this.#foreign.register(
        this.#foreign.leavesFilesAlone ? { resolve, load } : { load },
      );
    }
  }
}

module.exports = { ImportSwitch };
