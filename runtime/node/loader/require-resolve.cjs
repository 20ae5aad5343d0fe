// Replays the resolution of `require`.
"use strict";

const { Module } = require("internal/modules/cjs/loader");
const { getCjsConditions } = require("internal/modules/helpers");
const {
  apply,
  endsWith,
  includes,
  join,
  lastIndexOf,
  slice,
  sliceArray,
  table,
} = require("./builtins.cjs");

/** A regular expression would change the program's `RegExp.$1`. @param {string} path */
const isNormal = (path) =>
  path[0] === "/" && !includes(path, "//") && !includes(path, "/./") && !includes(path, "/../");

/** @param {import("./start.cjs").Parts} parts */
function installResolving({ run, foreign, modules }) {
  if (!run.canReplay || !foreign.hadNodesResolver) return;
  const { cache } = run;
  const { _resolveFilename: nodes, _nodeModulePaths: nodesPaths, isBuiltin } = Module;
  /** @type {Map<string, string[]>} */
  const searched = table();

  /**
   * The `node_modules` that Node searches from a folder: its own, and then its parent's.
   * @param {string} folder
   * @returns {string[]}
   */
  function searchedFrom(folder) {
    let paths = searched.get(folder);
    if (paths) return paths;
    if (isNormal(`${folder}/`)) {
      const above = searchedFrom(slice(folder, 0, lastIndexOf(folder, "/")) || "/");
      paths = endsWith(folder, "/node_modules") ? [] : [`${folder}/node_modules`];
      for (let n = 0; n < above.length; n++) paths[paths.length] = above[n];
    } else {
      paths = nodesPaths(folder);
    }
    searched.set(folder, paths);
    return paths;
  }

  /** Node works these out again for every module, which shows in a warm start. */
  Module._nodeModulePaths = foreign.modulePaths = function (from) {
    const isPlain = typeof from === "string" && from[0] === "/" && foreign.leavesPathsAlone;
    return isPlain ? sliceArray(searchedFrom(from)) : nodesPaths(from);
  };

  /** @param {import("./internals").ResolveOptions} options */
  const areUsual = ({ paths, conditions }) =>
    paths === undefined && (!conditions || conditions === getCjsConditions());

  /**
   * The key under which Node would remember the answer, if the graph can stand in for Node.
   * @param {string} request
   * @param {NodeJS.Module} parent
   */
  function keyOf(request, parent) {
    if (request[0] === "/") return `${request}\0`;
    const folder = slice(parent.filename, 0, lastIndexOf(parent.filename, "/")) || "/";
    if (request[0] === "." && (request.length === 1 || request[1] === "/" || request[1] === ".")) {
      return `${request}\0${folder}`;
    }
    if (isBuiltin(request)) return undefined;
    const usual = searchedFrom(folder);
    if (parent.paths?.length !== usual.length) return undefined;
    for (let n = 0; n < usual.length; n++) if (parent.paths[n] !== usual[n]) return undefined;
    // `NODE_PATH` comes last, so it has no say in an answer that the graph has.
    return `${request}\0${join(Module._resolveLookupPaths(request, parent), "\0")}`;
  }

  Module._resolveFilename = function (request, parent, isMain, options) {
    const importer = parent?.id ? parent.filename : undefined;
    const isPlain = typeof request === "string" && typeof importer === "string" && !isMain;
    if (!parent || !isPlain || (options && !areUsual(options)) || !run.begin()) {
      return apply(nodes, this, arguments);
    }
    const key = foreign.leavesResolverAlone ? keyOf(request, parent) : undefined;
    // Node keeps its first answer, whatever has happened to the files since.
    if (key === undefined || Module._pathCache[key]) return apply(nodes, this, arguments);

    const id = modules.idOf(importer);
    const replayed = id === null ? null : cache.replayRequire(id, request);
    if (replayed !== null) return (Module._pathCache[key] = modules.pathOf(replayed));
    const resolved = apply(nodes, this, arguments);
    cache.recordAnswer(importer, request, false, resolved);
    run.scheduleSave();
    return resolved;
  };
}

module.exports = { installResolving };
