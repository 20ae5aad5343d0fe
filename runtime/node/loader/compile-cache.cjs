// Node's own compile cache, for what only Node can compile. Whoever enables it first owns it.
"use strict";

const { mkdirSync } = require("fs");
const { basename, join, resolve } = require("path");
const { intercepted, isExtensible } = require("./builtins.cjs");
const { Module, isNodes } = require("./foreign.cjs");

/** Node's own, once `node:module` has loaded. */
let { enableCompileCache, flushCompileCache, getCompileCacheDir } = Module;
let statuses = Module.constants?.compileCacheStatus;
const takesOptions = () => isNodes(enableCompileCache, "portable");

class CompileCache {
  #run;
  /** Undefined until the cache is first needed. @type {boolean | undefined} */
  #isOurs;
  /** The folder that the program asked for. @type {string | undefined} */
  #theirs;

  /** @param {import("./run.cjs").Run} run */
  constructor(run) {
    this.#run = run;
    if (run.cache.isReadOnly) this.#isOurs = false;
  }

  /** Many tools enable the cache. They get the answers that they expect, and the loader's folder. */
  intercept() {
    const run = this.#run;
    ({ enableCompileCache, flushCompileCache, getCompileCacheDir } = Module);
    statuses = Module.constants?.compileCacheStatus;
    if (!flushCompileCache) this.#isOurs = false;
    if (this.#isOurs === false) return;
    Module.enableCompileCache = intercepted(enableCompileCache, (_, __, [options]) =>
      this.#enable(options),
    );
    Module.getCompileCacheDir = intercepted(getCompileCacheDir, () =>
      this.#isOurs ? this.#theirs : getCompileCacheDir(),
    );
    // A pool's workers call this as their last act.
    Module.flushCompileCache = intercepted(flushCompileCache, () => {
      flushCompileCache();
      run.settle(run.isPooled);
      run.cache.flush(run.isPooled);
    });
  }

  /** Takes the cache if it is free, and says whether it is the loader's. */
  claim() {
    const { cache } = this.#run;
    // Loading it writes to `Module`, which the program may have frozen, or given a `register`.
    if (this.#isOurs === undefined && isExtensible(Module) && !Module.register)
      require("node:module");
    if (this.#isOurs === undefined && enableCompileCache && this.#run.begin()) {
      const parent = cache.compileCacheParent();
      // Variables could otherwise change the entries' names, or keep Node from writing them.
      const options = takesOptions()
        ? { directory: parent, portable: false, readOnly: false }
        : parent;
      const { status, directory, message } = parent ? enableCompileCache(options) : { status: -1 };
      this.#isOurs = status === statuses.ENABLED;
      if (this.#isOurs) {
        cache.useCompileCache(/** @type {string} */ (getCompileCacheDir()));
        this.#run.flushEntries = flushCompileCache;
      } else {
        cache.miss("compile_cache_taken", directory ?? message ?? "");
      }
    }
    return this.#isOurs === true;
  }

  /**
   * Keeps Node from using its cache, unchecked, for a text that may have changed.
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

  /** @param {any} options */
  #enable(options) {
    const isObject = takesOptions() && typeof options === "object" && options !== null;
    const given = isObject ? options.directory : options;
    if ((given !== undefined && typeof given !== "string") || !this.claim())
      return enableCompileCache(options);
    const { ALREADY_ENABLED, ENABLED, FAILED } = statuses;
    if (this.#theirs) return { status: ALREADY_ENABLED, directory: this.#theirs };
    const directory = resolve(given ?? join(require("os").tmpdir(), "node-compile-cache"));
    const theirs = join(directory, basename(/** @type {string} */ (getCompileCacheDir())));
    try {
      mkdirSync(theirs, { recursive: true });
    } catch (error) {
      return { status: FAILED, message: `Cannot create cache directory: ${error}` };
    }
    this.#theirs = theirs;
    return { status: ENABLED, directory };
  }
}

module.exports = { CompileCache };
