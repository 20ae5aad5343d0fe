// Notices the end of a thread. A listener would count towards the program's limit, and could be removed.
"use strict";

const { apply, define } = require("./builtins.cjs");

/** @param {() => void} callback called before the program's listeners, which may not return */
function onExit(callback) {
  const earlier = Object.hasOwn(process, "emit") ? process.emit : undefined;
  const holder = earlier ? process : Object.getPrototypeOf(process);
  const emitter = Object.getPrototypeOf(holder);
  /** @this {unknown} @param {string | symbol} event */
  function emit(event) {
    if (event === "exit" && this === process) callback();
    // Looked up each time, because `node:domain` replaces it.
    return apply(earlier ?? emitter.emit, this, arguments);
  }
  define(holder, "emit", { value: emit, writable: true, configurable: true });
}

module.exports = { onExit };
