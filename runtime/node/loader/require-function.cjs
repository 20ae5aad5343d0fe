// The `require` that a module is given.
"use strict";

const { apply } = require("./builtins.cjs");
const { Module, nodesCompile } = require("./foreign.cjs");

/**
 * Like Node's, which only its own `_compile` can make. That takes a compilation, so it is fetched
 * only for a module that calls `require.resolve`, and not if the compilation would run a patch.
 * @param {import("./internals").Instance} owner
 * @param {import("./foreign.cjs").Foreign} foreign
 * @param {symbol | undefined} isExecuting
 * @returns {NodeJS.Require}
 */
function makeRequire(owner, foreign, isExecuting) {
  /** @type {NodeJS.RequireResolve | undefined} */
  let nodesResolve;

  /** @param {string} path */
  function require(path) {
    // While there is a hook, Node would call the patch, which may be what is requiring.
    if (!foreign.leavesPathsAlone) foreign.onChange();
    return owner.require(path);
  }
  /** @param {string} request @param {{ paths?: string[] }} [options] */
  function resolve(request, options) {
    nodesResolve ??= nodesRequire(owner, foreign, isExecuting)?.resolve;
    if (!nodesResolve) return Module._resolveFilename(request, owner, false, options);
    return nodesResolve(request, options);
  }
  /** @param {string} request */
  function paths(request) {
    nodesResolve ??= nodesRequire(owner, foreign, isExecuting)?.resolve;
    return nodesResolve ? nodesResolve.paths(request) : Module._resolveLookupPaths(request, owner);
  }

  resolve.paths = paths;
  require.resolve = resolve;
  require.main = process.mainModule;
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return /** @type {any} */ (require);
}

/**
 * @param {import("./internals").Instance} owner
 * @param {import("./foreign.cjs").Foreign} foreign
 * @param {symbol | undefined} isExecuting
 * @returns {NodeJS.Require | undefined}
 */
function nodesRequire(owner, foreign, isExecuting) {
  if (!foreign.leavesWrapperAlone || !foreign.leavesPathsAlone) return undefined;
  const wasExecuting = isExecuting && owner[isExecuting];
  const found = apply(nodesCompile, owner, ["return require", "preheat:require", "commonjs"]);
  if (isExecuting) owner[isExecuting] = wasExecuting;
  return found;
}

module.exports = { makeRequire };
