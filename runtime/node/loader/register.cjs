// The preload. Any release of Node may read this file, so it uses nothing recent, and whatever
// goes wrong here, the program runs. Every start compiles it, so it is short.
"use strict";

const LOADED = Symbol.for("preheat.loader");
/** The first minor release that works, for each major one. @type {Record<string, number>} */
const RELEASES = { 20: 12, 22: 0, 24: 0, 26: 0 };

delete require.cache[__filename];
// Another copy of the loader may have come first.
const isFirst = !(LOADED in module.constructor);
Object.defineProperty(module.constructor, LOADED, Object.create(null));

const { env, execArgv, versions } = process;
const release = versions.node.split(".");
const isRestricted = "permission" in /** @type {object} */ (process);
let obstacle = "";
try {
  if (isFirst && execArgv.join().includes("-file")) require("./restart.cjs");
} catch {
  // The permission model forbids it.
}
try {
  if (!(+release[1] >= RELEASES[release[0]]) || versions.bun || versions.deno) {
    obstacle = "Node " + process.version + " is not supported";
  } else if (versions.electron) {
    obstacle = "Electron is not supported";
  } else if (isRestricted) {
    obstacle = "the permission model is on";
  } else if (env.NODE_V8_COVERAGE) {
    obstacle = "NODE_V8_COVERAGE is set";
  } else if (env.NODE_DISABLE_COMPILE_CACHE) {
    obstacle = "NODE_DISABLE_COMPILE_CACHE is set";
  } else if (isFirst) {
    const addon = { exports: /** @type {typeof import("./addon")} */ ({}) };
    process.dlopen(addon, __dirname + "/preheat.node");
    // A program may stub what `require` gives, and some parts are loaded late.
    const builtin = process.getBuiltinModule || require;
    const nodeOptions = env.NODE_OPTIONS || "";
    const node = { versions: JSON.stringify(versions), nodeOptions, execArgv };
    const loaded = addon.exports.load(node, __dirname);
    if (loaded[1]) obstacle = loaded[0](process)(builtin, loaded[1], module, () => {});
  }
} catch (error) {
  obstacle = "the loader did not start: " + error;
}

if (obstacle && isFirst && env.PREHEAT_REPORT) {
  try {
    require("./report.cjs").report(env.PREHEAT_REPORT, obstacle);
  } catch (error) {
    // Under the permission model, even the report may be out of reach.
    if (!isRestricted) console.error("preheat: PREHEAT_REPORT: " + error);
  }
}
