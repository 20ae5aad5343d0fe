// Gives the preload to each child process and worker at the moment when it starts, since the
// program's own `NODE_OPTIONS` and `execArgv` do not hold it. This is done in Node's bindings, where
// every way to start one ends, and which the program does not see.
"use strict";

const { internalBinding } = require("internal/bootstrap/realm");
const { apply, construct, isArray, keys } = require("./builtins.cjs");

/** @param {import("./addon").Cache} cache */
function installChildren(cache) {
  const ownEnv = process.env;
  /** @param {{ spawn: Function }} holder */
  function interceptSpawn(holder) {
    const nodes = holder.spawn;
    holder.spawn = function spawn(/** @type {any[]} */ ...given) {
      // Some releases pass one object, and others its fields.
      const options = typeof given[0] === "object" && given[0];
      const [file, args, envPairs] = options
        ? [options.file, options.args, options.envPairs]
        : [given[0], given[1], given[3]];
      let child;
      try {
        child = cache.preloadChild(file, args, envPairs, keys(ownEnv));
      } catch {
        // They are not strings, which Node will say itself.
      }
      if (child && options) given[0] = { __proto__: null, ...options, ...child };
      else if (child) ({ args: given[1], envPairs: given[3] } = child);
      return apply(nodes, this, given);
    };
  }
  interceptSpawn(internalBinding("process_wrap").Process.prototype);
  interceptSpawn(internalBinding("spawn_sync"));

  const binding = internalBinding("worker");
  const { Worker } = binding;
  /** A worker with no environment or options of its own inherits the preload. */
  binding.Worker = function (/** @type {any[]} */ ...given) {
    const { 1: env, 2: execArgv } = given;
    const own = env?.NODE_OPTIONS;
    let option;
    try {
      option = (env || isArray(execArgv)) && cache.preloadWorker(own ?? "", execArgv ?? []);
    } catch {
      // They are not strings, and the worker runs without the cache.
    }
    if (option) {
      const NODE_OPTIONS = own === undefined ? option : `${option} ${own}`;
      const changed = env
        ? { ...given, 1: { __proto__: null, ...env, NODE_OPTIONS } }
        : { ...given, 2: [option, ...execArgv] };
      const worker = construct(Worker, { ...changed, length: given.length });
      if (!worker.invalidExecArgv && !worker.invalidNodeOptions) return worker;
    }
    return construct(Worker, given);
  };
}

module.exports = { installChildren };
