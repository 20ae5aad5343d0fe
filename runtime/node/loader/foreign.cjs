// Knows what other tools have done to Node's loaders, before this one started or since.
"use strict";

const fs = require("fs");
const path = require("path");
const {
  apply,
  define,
  getOwnPropertySymbols,
  includes,
  intercepted,
  slice,
  sourceOf,
} = require("./builtins.cjs");
const Module = /** @type {import("./internals").ModuleInternals} */ (
  /** @type {unknown} */ (require("module"))
);

const nodesCompile = Module.prototype._compile;

const PROBE = "preheat:conditions";
const EXTENSIONS = [".js", ".json", ".node"];
const WRAPPER = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

/**
 * Whether a function is Node's own, and of a kind that the loader knows: its text uses a name that
 * only Node's internals have.
 * @param {unknown} candidate
 * @param {string} name
 */
function isNodes(candidate, name) {
  return typeof candidate === "function" && includes(sourceOf(candidate), name);
}

/**
 * Node adds public functions to `Module` when `node:module` is first loaded, which many programs
 * never do. This calls back as soon as they are there.
 * @param {() => void} callback
 */
function whenPublic(callback) {
  // Older releases end with another function.
  if (!Module.registerHooks) require("node:module");
  if (Module.register) return callback();
  const last = "setSourceMapsSupport";
  define(Module, last, {
    configurable: true,
    set(value) {
      define(this, last, { value, configurable: true, enumerable: true, writable: true });
      if (this === Module) callback();
    },
  });
}

/** Whether Node registers a source map as it compiles this. @param {string} text */
const hasMapInUse = (text) => process.sourceMapsEnabled && includes(text, "sourceMappingURL=");

/** Node numbers registrations from zero, so a gap shows somebody else's. @param {any} hooks */
function numberOf(hooks) {
  const id = hooks[getOwnPropertySymbols(hooks)[0]];
  return +slice(`${id?.description}`, "module-hook-".length);
}

/** @typedef {{ conditions: string[], hookNumber: number }} Asked */

/**
 * Gets Node's conditions from a hook, whose number also tells whether it is the first ever.
 * @returns {Asked | undefined}
 */
function askConditions() {
  /** @type {string[] | undefined} */
  let conditions;
  const hooks = Module.registerHooks?.({
    resolve(specifier, context, next) {
      // An earlier tool's patch may require something meanwhile.
      if (specifier !== PROBE) return next(specifier, context);
      conditions = [...context.conditions];
      throw null;
    },
  });
  if (!hooks) return undefined;
  try {
    Module.prototype.require.call(new Module(""), PROBE);
  } catch {
    // That is how the hook ends the request, before any other hook sees it.
  }
  hooks.deregister();
  return conditions && { conditions, hookNumber: numberOf(hooks) };
}

class Foreign {
  /** Called when another tool has registered hooks, or is found to have patched `node:path`. */
  onChange = () => {};
  #registerHooks = Module.registerHooks;
  canHook = this.#registerHooks !== undefined;
  #hasSyncHooks;
  #lastHookNumber;
  /** An earlier preload may have kept Node's `registerHooks`, and so get past the proxy. */
  isPreceded = Object.keys(Module._cache).length > 0;
  #run;
  /** Node's own functions, to tell when they have been replaced. */
  nodes = {
    findPath: Module._findPath,
    lookupPaths: Module._resolveLookupPaths,
    modulePaths: Module._nodeModulePaths,
    stat: Module._stat,
    readPackage: Module._readPackage,
    wrap: Module.wrap,
    wrapper: Module.wrapper,
    readFile: fs.readFileSync,
    realpath: fs.realpathSync,
    resolve: path.resolve,
    dirname: path.dirname,
  };
  /** What was still Node's own when the loader started. */
  found = {
    resolver:
      isNodes(Module._resolveFilename, "BuiltinModule.") &&
      isNodes(Module._resolveLookupPaths, "BuiltinModule.") &&
      isNodes(Module._findPath, "StringPrototypeCharCodeAt(") &&
      isNodes(Module._nodeModulePaths, "StringPrototypeCharCodeAt(") &&
      isNodes(Module._stat, "internalModuleStat(") &&
      (isNodes(Module._readPackage, "packageJsonReader.") ||
        isNodes(Module._readPackage, "read(resolve(requestPath")),
    files:
      isNodes(fs.readFileSync, "binding.readFileUtf8(") &&
      isNodes(fs.realpathSync, "realpathCacheKey"),
    paths: isNodes(path.resolve, "validateString(") && isNodes(path.dirname, "validateString("),
    reader: isNodes(Module._extensions[".js"], "StringPrototypeEndsWith("),
    compiler:
      isNodes(Module.prototype._compile, "wrapSafe(") &&
      isNodes(Module.wrap, "Module.wrapper[0] + script"),
  };

  /** @param {import("./run.cjs").Run} run @param {Asked | undefined} asked */
  constructor(run, asked) {
    this.#run = run;
    this.#lastHookNumber = asked?.hookNumber ?? NaN;
    this.#hasSyncHooks = this.canHook && this.#lastHookNumber !== 0;
    this.watch("registerHooks");
  }

  /** @param {"register" | "registerHooks"} name a function that registers hooks */
  watch(name) {
    Module[name] &&= intercepted(/** @type {any} */ (Module[name]), (nodes, self, parameters) => {
      const result = apply(nodes, self, parameters);
      this.#hasSyncHooks ||= name === "registerHooks";
      this.onChange();
      return result;
    });
  }

  /** Registers the loader's own hooks. @param {import("module").RegisterHooksOptions} hooks */
  register(hooks) {
    const registered = this.#registerHooks?.(hooks);
    const expected = this.#lastHookNumber + 1;
    this.#lastHookNumber = numberOf(registered);
    this.#hasSyncHooks ||= this.#lastHookNumber !== expected;
    return registered;
  }

  get hasAsyncHooks() {
    return this.#run.hasAsyncHooks || this.#run.v8.notice().asyncHooks;
  }

  /** Whether Node's loaders, left alone, would find and read files as the addon does. */
  get leavesFilesAlone() {
    if (this.isPreceded && this.canHook && !this.#hasSyncHooks) this.register({});
    const isUnhooked = !this.#hasSyncHooks && !this.hasAsyncHooks;
    const hasNodesFs =
      fs.readFileSync === this.nodes.readFile && fs.realpathSync === this.nodes.realpath;
    return this.#run.canReplay && isUnhooked && this.found.files && hasNodesFs;
  }

  /** Whether Node's `_resolveFilename` still follows its own rules. Hooks come before it. */
  get leavesResolverAlone() {
    const nodes = this.nodes;
    let count = 0;
    for (const extension in Module._extensions) if (extension !== EXTENSIONS[count++]) return false;
    return (
      count === EXTENSIONS.length &&
      this.found.files &&
      fs.realpathSync === nodes.realpath &&
      Module._findPath === nodes.findPath &&
      Module._resolveLookupPaths === nodes.lookupPaths &&
      Module._nodeModulePaths === nodes.modulePaths &&
      Module._stat === nodes.stat &&
      Module._readPackage === nodes.readPackage
    );
  }

  /** Node calls these for a hook and for a compilation, so the loader's own would run a patch. */
  get leavesPathsAlone() {
    const { resolve, dirname } = this.nodes;
    return this.found.paths && path.resolve === resolve && path.dirname === dirname;
  }

  get leavesWrapperAlone() {
    const { wrap, wrapper } = this.nodes;
    return (
      Module.wrap === wrap &&
      Module.wrapper === wrapper &&
      wrapper[0] === WRAPPER[0] &&
      wrapper[1] === WRAPPER[1]
    );
  }
}

module.exports = { Foreign, Module, askConditions, hasMapInUse, isNodes, nodesCompile, whenPublic };
