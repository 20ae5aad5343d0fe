// Node's own compile cache, for what only Node can compile. Whoever enables it first owns it.
"use strict";

const { mkdirSync } = require("fs");
const { Module } = require("internal/modules/cjs/loader");
const helpers = require("internal/modules/helpers");
const { basename, join, resolve } = require("path");
const { intercepted } = require("./builtins.cjs");

const { enableCompileCache, flushCompileCache, getCompileCacheDir } = helpers;
const statuses = helpers.constants?.compileCacheStatus;

/** Whether `enableCompileCache` reads an object of options. Older releases refuse one. */
function takesOptions() {
  try {
    enableCompileCache({
      get directory() {
        throw true;
      },
    });
  } catch (thrown) {
    return thrown === true;
  }
  return false;
}

class CompileCache {
  #run;
  /** Undefined until the cache is first needed. @type {boolean | undefined} */
  #isOurs;
  /** The folder that the program asked for. @type {string | undefined} */
  #theirs;

  /** @param {import("./run.cjs").Run} run */
  constructor(run) {
    this.#run = run;
    if (run.cache.isReadOnly || !flushCompileCache) this.#isOurs = false;
    else this.#intercept();
  }

  /** Many tools enable the cache. They get the answers that they expect, and the loader's folder. */
  #intercept() {
    const run = this.#run;
    const ours = {
      enableCompileCache: intercepted(enableCompileCache, (_, __, [options]) =>
        this.#enable(options),
      ),
      getCompileCacheDir: intercepted(getCompileCacheDir, () =>
        this.#isOurs ? this.#theirs : getCompileCacheDir(),
      ),
      // A pool's workers call this as their last act.
      flushCompileCache: intercepted(flushCompileCache, () => {
        flushCompileCache();
        run.saveAndWait(run.isPooled);
      }),
    };
    // `node:module` takes them from there when it is first loaded.
    Object.assign(helpers, ours);
    if (Module.enableCompileCache === enableCompileCache) Object.assign(Module, ours);
  }

  /** Takes the cache if it is free, and says whether it is the loader's. */
  claim() {
    const { cache } = this.#run;
    if (this.#isOurs === undefined && this.#run.begin()) {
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
    this.#run.scheduleSave();
  }

  /** Leaves a file to Node's cache. @param {string} path @param {string} url */
  leave(path, url) {
    this.claim();
    this.#run.cache.leaveToNodeCache(path, url);
    this.#run.scheduleSave();
  }

  /** @param {any} options */
  #enable(options) {
    const isObject = typeof options === "object" && options !== null && takesOptions();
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
