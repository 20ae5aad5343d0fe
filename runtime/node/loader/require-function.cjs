// The `require` that a module is given.
"use strict";

const { apply } = require("./builtins.cjs");
const { Module, nodesCompile } = require("./foreign.cjs");

/**
 * Like Node's, which only its own `_compile` can make. That takes a compilation, so it is fetched
 * only for a module that calls `require.resolve`.
 * @param {import("./internals").Instance} owner
 * @param {symbol | undefined} isExecuting
 * @returns {NodeJS.Require}
 */
function makeRequire(owner, isExecuting) {
  /** @type {NodeJS.RequireResolve | undefined} */
  let nodesResolve;

  /** @param {string} path */
  function require(path) {
    return owner.require(path);
  }
  /** @param {string} request @param {{ paths?: string[] }} [options] */
  function resolve(request, options) {
    nodesResolve ??= nodesRequire(owner, isExecuting).resolve;
    return nodesResolve(request, options);
  }
  /** @param {string} request */
  function paths(request) {
    nodesResolve ??= nodesRequire(owner, isExecuting).resolve;
    return nodesResolve.paths(request);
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
 * @param {symbol | undefined} isExecuting
 * @returns {NodeJS.Require}
 */
function nodesRequire(owner, isExecuting) {
  const wasExecuting = isExecuting && owner[isExecuting];
  const found = apply(nodesCompile, owner, ["return require", "preheat:require", "commonjs"]);
  if (isExecuting) owner[isExecuting] = wasExecuting;
  return found;
}

module.exports = { makeRequire };
