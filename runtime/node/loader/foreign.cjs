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

// Each is compared by its name for every request, which is much faster than going through a list.
const { readFileSync, realpathSync, openSync, readSync } = fs;
// mock-fs replaces these.
const { readFileUtf8, internalModuleStat, lstat, readlink, open, read } = binding;
const { resolve, normalize, isAbsolute, toNamespacedPath, dirname } = path;
const { _findPath, _resolveLookupPaths, _stat, _readPackage, wrap, wrapper } = Module;

class Foreign {
  /** Whether another tool may have run first. An ES module that patches anything loads `node:module`. */
  isPreceded = Object.keys(Module._cache).length > 0 || "register" in Module;
  /** Node's own, or the loader's in its place. */
  modulePaths = Module._nodeModulePaths;
  #run;
  #hadNodesFiles;
  #hadNodesPaths;

  /** @param {import("./run.cjs").Run} run */
  constructor(run) {
    this.#run = run;
    /** @param {string} script @param {unknown[]} all */
    const areFrom = (script, ...all) =>
      all.every((one) => typeof one === "function") && run.cache.areDefinedBy(script, all);
    const natives = [readFileUtf8, internalModuleStat, lstat, readlink, open, read];
    const loader = "node:internal/modules/";
    this.#hadNodesFiles =
      areFrom("node:fs", readFileSync, realpathSync, openSync, readSync) &&
      areFrom("", ...natives) &&
      // A bound function and a proxy have no script either.
      natives.every((native) => !isProxy(native) && binding[native.name] === native);
    this.#hadNodesPaths = areFrom(
      "node:path",
      resolve,
      normalize,
      isAbsolute,
      toNamespacedPath,
      dirname,
    );
    const search = [_findPath, _resolveLookupPaths, this.modulePaths, _stat, _readPackage];
    this.hadNodesResolver = areFrom(loader, Module._resolveFilename, ...search);
    this.hadNodesReader = areFrom(loader, Module._extensions[".js"]);
    this.hadNodesCompiler = areFrom(loader, Module.prototype._compile, wrap);
  }

  get #leavesFsAlone() {
    return (
      this.#hadNodesFiles &&
      fs.readFileSync === readFileSync &&
      fs.realpathSync === realpathSync &&
      fs.openSync === openSync &&
      fs.readSync === readSync &&
      binding.readFileUtf8 === readFileUtf8 &&
      binding.internalModuleStat === internalModuleStat &&
      binding.lstat === lstat &&
      binding.readlink === readlink &&
      binding.open === open &&
      binding.read === read
    );
  }

  get leavesPathsAlone() {
    return (
      this.#hadNodesPaths &&
      path.resolve === resolve &&
      path.normalize === normalize &&
      path.isAbsolute === isAbsolute &&
      path.toNamespacedPath === toNamespacedPath &&
      path.dirname === dirname
    );
  }

  get #hasSyncHooks() {
    return resolveHooks.length > 0 || loadHooks.length > 0;
  }

  get #hasAsyncHooks() {
    return this.#run.hasAsyncHooks || this.#run.v8.notice().asyncHooks;
  }

  /** Whether there are such hooks, and Node's resolver, if they ask it, answers as the addon does. */
  get hasOnlySyncHooks() {
    const isUsual = this.#run.canReplay && this.#leavesFsAlone && this.leavesPathsAlone;
    return this.#hasSyncHooks && !this.#hasAsyncHooks && isUsual;
  }

  /** Whether hooks, or a patch of `node:fs`, have a say in what is loaded. */
  get isInTheWay() {
    return this.#hasSyncHooks || this.#hasAsyncHooks || !this.#leavesFsAlone;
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
      Module._findPath === _findPath &&
      Module._resolveLookupPaths === _resolveLookupPaths &&
      Module._nodeModulePaths === this.modulePaths &&
      Module._stat === _stat &&
      Module._readPackage === _readPackage &&
      this.leavesPathsAlone &&
      this.#leavesFsAlone
    );
  }

  get leavesWrapperAlone() {
    return (
      Module.wrap === wrap &&
      Module.wrapper === wrapper &&
      wrapper[0] === WRAPPER[0] &&
      wrapper[1] === WRAPPER[1]
    );
  }
}

module.exports = { Foreign };
