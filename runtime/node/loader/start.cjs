// Probes this Node, and installs each part of the loader that it can carry.
"use strict";

const { attach } = require("./addon");
const { CompileCache } = require("./compile-cache.cjs");
const { Foreign, askConditions } = require("./foreign.cjs");
const { ImportSwitch } = require("./import-switch.cjs");
const { guardPreload } = require("./preload-guard.cjs");
const { installLoading } = require("./require-load.cjs");
const { installResolving } = require("./require-resolve.cjs");
const { Run } = require("./run.cjs");
const { V8State } = require("./v8-state.cjs");

/**
 * @param {NodeJS.Module} preload the module that is running now
 * @param {string} folder where the addon is
 * @returns {string} why the loader did not start, unless the addon has reported that
 */
function start(preload, folder) {
  guardPreload(folder, preload.filename);
  const v8 = new V8State();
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
  const host = {
    versions: JSON.stringify(process.versions),
    nodeOptions: process.env.NODE_OPTIONS ?? "",
    execArgv: process.execArgv,
    conditions: asked?.conditions.filter((name) => name !== "require") ?? usual,
    knowsConditions: asked !== undefined,
    folder,
  };
  const cache = attach(host, v8.firstProbe);
  if (!cache) return "";

  const run = new Run(cache, v8);
  const foreign = new Foreign(run, asked);
  const compileCache = new CompileCache(run);
  const imports = new ImportSwitch(run, foreign, compileCache);
  // A worker's own options need not show the conditions that it inherited.
  if (asked || !run.isWorker) installResolving(run, foreign, asked?.conditions ?? []);
  installLoading({ run, foreign, compileCache, imports, isExecuting });
  return "";
}

module.exports = { start };
