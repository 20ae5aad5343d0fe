// Probes this Node, and installs each part of the loader that it can carry.
"use strict";

const { compileFunction } = require("vm");
const { CompileCache } = require("./compile-cache.cjs");
const { Foreign, askConditions } = require("./foreign.cjs");
const { ImportSwitch } = require("./import-switch.cjs");
const { guardPreload } = require("./preload-guard.cjs");
const { installLoading } = require("./require-load.cjs");
const { installResolving } = require("./require-resolve.cjs");
const { Run } = require("./run.cjs");
const { V8State, useUpWarning } = require("./v8-state.cjs");

/**
 * Saves the loader's own bytecode, if it now holds more functions.
 * @param {import("./boot.cjs").Host} host
 * @param {Uint8Array} probe
 */
function keepLoader({ addon, node, loader, options, isCached }, probe) {
  const again = { ...options, cachedData: undefined, produceCachedData: true };
  const { cachedData } = compileFunction(loader.text, ["process"], again);
  const known = isCached ? (loader.bytecode?.length ?? 0) : 0;
  if (cachedData && cachedData.length > known) addon.keepLoader(node, probe, cachedData);
}

/**
 * @param {import("./boot.cjs").Host} host
 * @returns {string} why the loader did not start, or nothing
 */
function start(host) {
  const { addon, preload, node, loader, isCached } = host;
  // V8 takes bytecode only under the flags that it was made with, so the probe of then still holds.
  const v8 = new V8State(isCached ? loader.probe : undefined);
  const cache = addon.attach(node, v8.firstProbe, preload.path);
  if (!cache) return "";
  guardPreload(preload.path, preload.filename);
  if (v8.hasLoaded.inspector) return "the inspector was in use before the loader";
  useUpWarning();
  const isExecuting = Object.getOwnPropertySymbols(preload).find(
    (s) => s.description === "kIsExecuting",
  );

  const asked = askConditions();
  const usual = [
    "node",
    "node-addons",
    ...(process.features.require_module ? ["module-sync"] : []),
  ];
  const conditions = asked?.conditions.filter((name) => name !== "require") ?? usual;
  cache.setConditions(conditions, asked !== undefined);

  const run = new Run(cache, v8, () => keepLoader(host, v8.firstProbe), isCached);
  const foreign = new Foreign(run, asked);
  const compileCache = new CompileCache(run, foreign);
  const imports = new ImportSwitch(run, foreign, compileCache);
  // A worker's own options need not show the conditions that it inherited.
  if (asked || !run.isWorker) installResolving(run, foreign, asked?.conditions ?? []);
  installLoading({ run, foreign, compileCache, imports, isExecuting });
  return "";
}

module.exports = { start };
