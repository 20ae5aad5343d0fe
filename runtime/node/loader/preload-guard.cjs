// Node cannot start without a file that `--require` names. If the store is deleted while a program
// runs, this leaves an empty preload for its children, which then run without the cache.
"use strict";

const { subscribe } = require("diagnostics_channel");
const { existsSync, mkdirSync, writeFileSync } = require("fs");

/** @param {string} folder @param {string} preload */
function guardPreload(folder, preload) {
  const restore = () => {
    try {
      if (existsSync(preload)) return;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(preload, "", { flag: "wx" });
    } catch {
      // Another process was quicker, or nothing can be done.
    }
  };
  subscribe("child_process", restore);
  subscribe("worker_threads", restore);
}

module.exports = { guardPreload };
