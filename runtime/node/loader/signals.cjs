// Has a run saved before a signal ends it. A listener would keep the signal from ending it.
"use strict";

const { internalBinding } = require("internal/bootstrap/realm");
const { apply, define } = require("./builtins.cjs");

/** @param {import("./addon").Cache} cache @param {() => void} save */
function onFatalSignal(cache, save) {
  cache.onFatalSignal(save);
  // A program's listener takes the signal over. Many remove themselves, and then send it again.
  const { prototype } = internalBinding("signal_wrap").Signal;
  const nodes = prototype.close;
  /** @this {unknown} */
  function close() {
    const result = apply(nodes, this, arguments);
    cache.onFatalSignal(save);
    return result;
  }
  define(prototype, "close", { value: close, writable: true, configurable: true });
}

module.exports = { onFatalSignal };
