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
const { V8State } = require("./v8-state.cjs");

/** Saves the loader's own bytecode. @param {import("./boot.cjs").Host} host */
function keepLoader({ cache, options }) {
  const again = { filename: options.filename, produceCachedData: true };
  const { cachedData } = compileFunction(cache.loaderText(), ["process"], again);
  if (cachedData) cache.keepLoaderBytecode(cachedData);
}

/**
 * @param {import("./boot.cjs").Host} host
 * @returns {string} why the loader did not start, or nothing
 */
function start(host) {
  const { cache, preload } = host;
  guardPreload(preload.path, preload.filename);
  const v8 = new V8State(host);
  if (v8.hasLoaded.inspector) return "the inspector was in use before the loader";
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

  const run = new Run(cache, v8, host.options.cachedData ? undefined : () => keepLoader(host));
  const foreign = new Foreign(run, asked);
  const compileCache = new CompileCache(run, foreign);
  const imports = new ImportSwitch(run, foreign, compileCache);
  // A worker's own options need not show the conditions that it inherited.
  if (asked || !run.isWorker) installResolving(run, foreign, asked?.conditions ?? []);
  installLoading({ run, foreign, compileCache, imports, isExecuting });
  return "";
}

module.exports = { start };
