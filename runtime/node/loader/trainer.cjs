// Under `preheat train`, has a thread save when the trainer asks, and a worker before it is terminated.
"use strict";

const { internalBinding } = require("internal/bootstrap/realm");
const { apply } = require("./builtins.cjs");

/** @param {import("./addon").Cache} cache @param {() => void} save */
function obeyTrainer(cache, save) {
  const { Worker, threadId } = internalBinding("worker");
  cache.connectToTrainer(threadId, save);
  const { prototype } = Worker;
  const nodes = prototype.stopThread;
  /** @this {{ threadId: number }} */
  prototype.stopThread = function stopThread() {
    cache.saveWorkers(this.threadId);
    return apply(nodes, this, arguments);
  };
}

module.exports = { obeyTrainer };
