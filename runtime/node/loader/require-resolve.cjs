// Replays the resolution of `require`.
"use strict";

const { dirname } = require("path");
const { Module } = require("./foreign.cjs");

/**
 * @param {import("./run.cjs").Run} run
 * @param {import("./foreign.cjs").Foreign} foreign
 * @param {string[]} conditions Node's own
 */
function installResolving(run, foreign, conditions) {
  if (!run.canReplay || !foreign.found.resolver) return;
  const { cache } = run;
  const { _resolveFilename: nodes, isBuiltin } = Module;
  /** For each folder, the `node_modules` that Node searches from it, joined. @type {Map<string, string>} */
  const usualPaths = new Map();

  /** @param {import("./internals").ResolveOptions | null | undefined} options */
  function hasUsualOptions(options) {
    if (options?.paths !== undefined) return false;
    const given = options?.conditions;
    return (
      !given || (given.size === conditions.length && conditions.every((name) => given.has(name)))
    );
  }

  /**
   * The key under which Node would remember the answer, if the graph can stand in for Node.
   * @param {string} request
   * @param {NodeJS.Module} parent
   */
  function keyOf(request, parent) {
    if (request[0] === "/") return `${request}\0`;
    const folder = dirname(parent.filename);
    if (request[0] === "." && (request.length === 1 || request[1] === "/" || request[1] === ".")) {
      return `${request}\0${folder}`;
    }
    let usual = usualPaths.get(folder);
    if (usual === undefined)
      usualPaths.set(folder, (usual = Module._nodeModulePaths(folder).join("\0")));
    if (!Array.isArray(parent.paths) || parent.paths.join("\0") !== usual) return undefined;
    // `NODE_PATH` comes last, so it has no say in an answer that the graph has.
    return `${request}\0${Module._resolveLookupPaths(request, parent).join("\0")}`;
  }

  Module._resolveFilename = function (request, parent, isMain, options) {
    const importer = parent?.id ? parent.filename : undefined;
    const isPlain =
      typeof request === "string" && typeof importer === "string" && !isMain && !isBuiltin(request);
    if (!parent || !isPlain || !hasUsualOptions(options) || !run.begin()) {
      return Reflect.apply(nodes, this, arguments);
    }
    const key = foreign.leavesResolverAlone ? keyOf(request, parent) : undefined;
    // Node keeps its first answer, whatever has happened to the files since.
    if (key === undefined || Module._pathCache[key]) return Reflect.apply(nodes, this, arguments);

    const replayed = cache.replayRequire(importer, request);
    if (replayed !== null) return (Module._pathCache[key] = replayed);
    const resolved = Reflect.apply(nodes, this, arguments);
    cache.witness(importer, request, false, resolved);
    run.learned();
    return resolved;
  };
}

module.exports = { installResolving };
