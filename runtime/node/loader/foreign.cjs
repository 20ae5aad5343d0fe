// Knows what other tools have done to Node's loaders, before this one started or since.
"use strict";

const fs = require("fs");
const { BuiltinModule, internalBinding } = require("internal/bootstrap/realm");
const { Module } = require("internal/modules/cjs/loader");
const { isProxy } = require("internal/util/types");
const path = require("path");

const binding = internalBinding("fs");
/** Older releases have no synchronous hooks. */
const { resolveHooks = [], loadHooks = [] } = BuiltinModule.exists(
  "internal/modules/customization_hooks",
)
  ? require("internal/modules/customization_hooks")
  : {};

const EXTENSIONS = [".js", ".json", ".node"];
const WRAPPER = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

/** Some functions of one object, as they were when the loader started. */
class Watched {
  #holder;
  #names;
  #functions;
  /** Whether they were Node's own then. */
  wereNodes;

  /**
   * @param {import("./addon").Cache} cache
   * @param {any} holder
   * @param {string[]} names
   * @param {string} script how the name of the script that defines them starts, or nothing for C++
   */
  constructor(cache, holder, names, script) {
    this.#holder = holder;
    this.#names = names;
    this.#functions = names.map((name) => holder[name]);
    // A bound function and a proxy have no script either.
    const isPlain = (/** @type {any} */ candidate, /** @type {number} */ n) =>
      typeof candidate === "function" &&
      (script || (candidate.name === names[n] && !isProxy(candidate)));
    this.wereNodes = this.#functions.every(isPlain) && cache.areDefinedBy(script, this.#functions);
  }

  /** Whether they are Node's own now. */
  get areNodes() {
    const holder = this.#holder;
    const names = this.#names;
    const functions = this.#functions;
    for (let n = 0; n < names.length; n++) if (holder[names[n]] !== functions[n]) return false;
    return this.wereNodes;
  }

  /** Replaces one with the loader's, which does the same. @param {string} name @param {Function} ours */
  replace(name, ours) {
    this.#holder[name] = this.#functions[this.#names.indexOf(name)] = ours;
  }
}

class Foreign {
  /** Whether another tool may have run first. An ES module that patches anything loads `node:module`. */
  isPreceded = Object.keys(Module._cache).length > 0 || "register" in Module;
  #run;
  #wrapper = Module.wrapper;

  /** @param {import("./run.cjs").Run} run */
  constructor(run) {
    this.#run = run;
    /** @param {object} holder @param {string} names @param {string} [script] */
    const watch = (holder, names, script = "node:internal/modules/") =>
      new Watched(run.cache, holder, names.split(" "), script);
    this.reading = watch(fs, "readFileSync realpathSync openSync readSync", "node:fs");
    // mock-fs replaces these.
    this.files = watch(binding, "readFileUtf8 internalModuleStat lstat readlink open read", "");
    this.paths = watch(path, "resolve normalize isAbsolute toNamespacedPath dirname", "node:path");
    this.search = watch(
      Module,
      "_findPath _resolveLookupPaths _nodeModulePaths _stat _readPackage",
    );
    this.wrap = watch(Module, "wrap");
    this.hadNodesResolver = watch(Module, "_resolveFilename").wereNodes && this.search.wereNodes;
    this.hadNodesReader = watch(Module._extensions, ".js").wereNodes;
    this.hadNodesCompiler = watch(Module.prototype, "_compile").wereNodes && this.wrap.wereNodes;
  }

  get #hasSyncHooks() {
    return resolveHooks.length > 0 || loadHooks.length > 0;
  }

  /** Whether hooks, or a patch of `node:fs`, have a say in what is loaded. */
  get isInTheWay() {
    const run = this.#run;
    const hasHooks = this.#hasSyncHooks || run.hasAsyncHooks || run.v8.notice().asyncHooks;
    return hasHooks || !this.reading.areNodes || !this.files.areNodes;
  }

  /** Whether Node's loaders, left alone, would find and read files as the addon does. */
  get leavesFilesAlone() {
    return this.#run.canReplay && !this.isInTheWay;
  }

  /** Whether Node's `_resolveFilename` still follows its own rules. Hooks come before it. */
  get leavesResolverAlone() {
    let count = 0;
    for (const extension in Module._extensions) if (extension !== EXTENSIONS[count++]) return false;
    return (
      count === EXTENSIONS.length &&
      this.search.areNodes &&
      this.paths.areNodes &&
      this.reading.areNodes &&
      this.files.areNodes
    );
  }

  get leavesWrapperAlone() {
    const wrapper = this.#wrapper;
    return (
      this.wrap.areNodes &&
      Module.wrapper === wrapper &&
      wrapper[0] === WRAPPER[0] &&
      wrapper[1] === WRAPPER[1]
    );
  }
}

module.exports = { Foreign };
