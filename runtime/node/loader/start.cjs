// Probes this Node, and installs each part of the loader that it can carry.
"use strict";

const { CompileCache } = require("./compile-cache.cjs");
const { Compiler } = require("./compiler.cjs");
const { Foreign, Module, askConditions, whenPublic } = require("./foreign.cjs");
const { ImportSwitch } = require("./import-switch.cjs");
const { guardPreload } = require("./preload-guard.cjs");
const { installLoading } = require("./require-load.cjs");
const { installResolving } = require("./require-resolve.cjs");
const { Run } = require("./run.cjs");
const { V8State } = require("./v8-state.cjs");

/** @typedef {{ run: Run, foreign: Foreign, compileCache: CompileCache, compiler: Compiler }} Parts */

/**
 * @param {import("./addon").Cache} cache
 * @param {NodeJS.Module} preload
 * @param {Function} sample a function in the preload
 * @returns {string} why the loader did not start, or nothing
 */
function start(cache, preload, sample) {
  const v8 = new V8State(cache);
  if (!cache.isReadOnly) guardPreload(preload.path, preload.filename);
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

  const run = new Run(cache, v8);
  const foreign = new Foreign(run, asked);
  const compileCache = new CompileCache(run);
  // An earlier preload of either kind may have had a hand in compiling this one.
  const model = foreign.isPreceded || "register" in Module ? undefined : sample;
  whenPublic(() => {
    foreign.watch("register");
    compileCache.intercept();
  });
  const compiler = new Compiler(run, foreign, compileCache, model);
  const parts = { run, foreign, compileCache, compiler };
  const imports = new ImportSwitch(parts);
  // A worker's own options need not show the conditions that it inherited.
  if (asked || !run.isWorker) installResolving(run, foreign, asked?.conditions ?? []);
  installLoading(parts, imports, isExecuting);
  return "";
}

module.exports = { start };
