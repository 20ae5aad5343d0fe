// Node's own compile cache, which has one owner: whoever enables it first.
"use strict";

const { mkdirSync } = require("fs");
const { basename, join, resolve } = require("path");
const { isWellFormed, table, values } = require("./builtins.cjs");
const { Module, isNodes } = require("./foreign.cjs");

const { enableCompileCache, flushCompileCache, getCompileCacheDir } = Module;
const STATUS = Module.constants?.compileCacheStatus;
const TAKES_OPTIONS = isNodes(enableCompileCache, "portable");

/** @typedef {import("./import-training.cjs").EsModule} EsModule */

class CompileCache {
  #run;
  #foreign;
  /** The first text of each URL, which is the one that Node compiled. @type {Record<string, EsModule>} */
  #modules = table();
  /** Those whose bytecode has not been through a run of this program. @type {EsModule[]} */
  #untrained = [];
  /** Undefined until the cache is first needed. @type {boolean | undefined} */
  #isOurs;
  /** The folder that the program asked for. @type {string | undefined} */
  #theirs;

  /** @param {import("./run.cjs").Run} run @param {import("./foreign.cjs").Foreign} foreign */
  constructor(run, foreign) {
    this.#run = run;
    this.#foreign = foreign;
    if (!flushCompileCache) {
      this.#isOurs = false;
      return;
    }
    // Many tools enable the cache. They get the answers that they expect, and the loader's folder.
    Module.enableCompileCache = new Proxy(enableCompileCache, {
      apply: (_, __, [options]) => this.#enable(options),
    });
    Module.getCompileCacheDir = new Proxy(getCompileCacheDir, {
      apply: () => (this.#isOurs ? this.#theirs : getCompileCacheDir()),
    });
    // A pool's workers call this as their last act.
    Module.flushCompileCache = new Proxy(flushCompileCache, {
      apply: () => {
        flushCompileCache();
        run.settle(run.isPooled);
        run.cache.flush(run.isPooled);
      },
    });
  }

  /** Takes the cache if it is free, and says whether it is the loader's. */
  claim() {
    const { cache } = this.#run;
    if (this.#isOurs === undefined && this.#run.begin()) {
      const parent = cache.compileCacheParent();
      // Variables could otherwise change the entries' names, or keep Node from writing them.
      const options = TAKES_OPTIONS
        ? { directory: parent, portable: false, readOnly: false }
        : parent;
      const { status, directory, message } = parent ? enableCompileCache(options) : { status: -1 };
      this.#isOurs = status === STATUS.ENABLED;
      if (this.#isOurs) {
        cache.useCompileCache(/** @type {string} */ (getCompileCacheDir()));
        this.#run.flushEntries = (training) => this.#flush(training);
      } else {
        cache.miss("compile_cache_taken", directory ?? message ?? "");
      }
    }
    return this.#isOurs === true;
  }

  /**
   * Readies the bytecode of a text that Node is about to compile.
   * @param {string} path
   * @param {string} name its URL if it is an ES module, and else its path
   * @param {string} text
   * @param {boolean} isModule
   * @param {boolean} isInspected
   */
  offer(path, name, text, isModule, isInspected) {
    const { cache } = this.#run;
    this.claim();
    this.#run.refreshFlags();
    if (isInspected) cache.miss("stepped_aside", "the inspector is in use");
    const isKnown = cache.offer(path, name, text, isModule, !isInspected && isWellFormed(text));
    if (!isKnown) this.#run.learned();
    if (!isModule || name in this.#modules) return;
    const module = (this.#modules[name] = { path, url: name, text });
    if (!isKnown) this.#untrained[this.#untrained.length] = module;
  }

  /**
   * The text of an ES module that the image has, with its bytecode readied.
   * @param {string} path
   * @param {string} url
   */
  serve(path, url) {
    const text = this.#run.cache.serveModule(path, url);
    if (text !== null) this.#modules[url] ??= { path, url, text };
    return text;
  }

  /**
   * Keeps Node from using its cache, unchecked, for a text that is no file's.
   * @param {unknown} name
   * @param {boolean} isModule
   */
  bypass(name, isModule) {
    if (!this.#isOurs || typeof name !== "string") return;
    this.#run.cache.bypass(name, isModule);
    this.#run.learned();
  }

  /** Leaves a file to Node's cache. @param {string} path @param {string} url */
  entrust(path, url) {
    this.claim();
    if (!this.#run.cache.entrust(path, url)) this.#run.learned();
  }

  /** @param {import("./run.cjs").Training} training */
  #flush(training) {
    const modules = training === "all" ? values(this.#modules) : this.#untrained;
    this.#untrained = [];
    flushCompileCache();
    if (training === "none" || modules.length === 0 || !this.#foreign.found.compiler) return;
    require("./import-training.cjs").compileAgain(this.#run.cache, this.#foreign, modules);
    flushCompileCache();
  }

  /** @param {any} options */
  #enable(options) {
    const isObject = TAKES_OPTIONS && typeof options === "object" && options !== null;
    const given = isObject ? options.directory : options;
    if ((given !== undefined && typeof given !== "string") || !this.claim())
      return enableCompileCache(options);
    if (this.#theirs) return { status: STATUS.ALREADY_ENABLED, directory: this.#theirs };
    const directory = resolve(given ?? join(require("os").tmpdir(), "node-compile-cache"));
    const theirs = join(directory, basename(/** @type {string} */ (getCompileCacheDir())));
    try {
      mkdirSync(theirs, { recursive: true });
    } catch (error) {
      return { status: STATUS.FAILED, message: `Cannot create cache directory: ${error}` };
    }
    this.#theirs = theirs;
    return { status: STATUS.ENABLED, directory };
  }
}

module.exports = { CompileCache };
