// Probes this Node, and installs each part of the loader that it can carry.
"use strict";

const { CompileCache } = require("./compile-cache.cjs");
const { Foreign, askConditions } = require("./foreign.cjs");
const { ImportSwitch } = require("./import-switch.cjs");
const { guardPreload } = require("./preload-guard.cjs");
const { installLoading } = require("./require-load.cjs");
const { installResolving } = require("./require-resolve.cjs");
const { Run } = require("./run.cjs");
const { V8State } = require("./v8-state.cjs");

/**
 * @param {object} host
 * @param {import("./addon").Cache} host.cache
 * @param {NodeJS.Module} host.preload the module that is running now
 * @param {() => import("./v8-state.cjs").Compiled} host.probe
 * @param {import("./v8-state.cjs").Compiled} host.firstProbe
 * @param {(() => void) | undefined} host.keepLoader saves the loader's own bytecode, if it has none
 * @returns {string} why the loader did not start, or nothing
 */
function start({ cache, preload, probe, firstProbe, keepLoader }) {
  guardPreload(preload.path, preload.filename);
  const v8 = new V8State(probe, firstProbe);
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

  const run = new Run(cache, v8, keepLoader);
  const foreign = new Foreign(run, asked);
  const compileCache = new CompileCache(run);
  const imports = new ImportSwitch(run, foreign, compileCache);
  // A worker's own options need not show the conditions that it inherited.
  if (asked || !run.isWorker) installResolving(run, foreign, asked?.conditions ?? []);
  installLoading({ run, foreign, compileCache, imports, isExecuting });
  return "";
}

module.exports = { start };
