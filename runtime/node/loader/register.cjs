// The preload. Any release of Node may read this file, so it uses nothing recent, and whatever
// goes wrong here, the program runs.
"use strict";

const LOADED = Symbol.for("preheat.loader");
/** The first minor release that works, for each major one. @type {Record<string, number>} */
const RELEASES = { 20: 12, 22: 0, 24: 0, 26: 0 };

/** @returns {string} why this process cannot use the cache, or nothing */
function obstacle() {
  const [major, minor] = process.versions.node.split(".");
  const { env } = process;
  if (
    !(Number(minor) >= RELEASES[major]) ||
    "bun" in process.versions ||
    "deno" in process.versions
  ) {
    return `Node ${process.version} is not supported`;
  }
  if ("electron" in process.versions) return "Electron is not supported";
  if ("permission" in process) return "the permission model is on";
  if (env.NODE_V8_COVERAGE) return "NODE_V8_COVERAGE is set";
  if (env.NODE_DISABLE_COMPILE_CACHE) return "NODE_DISABLE_COMPILE_CACHE is set";
  return "";
}

function loadAddon() {
  const addon = { exports: /** @type {typeof import("./addon")} */ ({}) };
  process.dlopen(addon, `${__dirname}/preheat.node`);
  return addon.exports;
}

/**
 * Node ignores the options in a configuration file or an env file if `NODE_OPTIONS` is set. If it
 * is set only for this preload, that would change the program, so Node starts again without it.
 */
function restartIfOptionsAreHidden() {
  const hidesOptions = process.execArgv.some((flag, index, all) => {
    if (/^--experimental(-default)?-config-file/.test(flag)) return true;
    const [, isEnvFile, file = all[index + 1]] =
      /^(--env-file(?:-if-exists)?)(?:=(.*))?$/.exec(flag) || [];
    const { existsSync, readFileSync } = require("fs");
    return isEnvFile && existsSync(file) && readFileSync(file, "utf8").includes("NODE_OPTIONS");
  });
  if (!hidesOptions || !process.execve || process.send) return;
  const { NODE_OPTIONS = "", ...env } = process.env;
  if (!/^--require "[^"]*\/register\.cjs"$/.test(NODE_OPTIONS)) return;
  const words = [process.argv0, "--require", __filename, ...process.execArgv, "--"];
  if (!process.execArgv.includes("--no-addons")) loadAddon().keepDescriptors();
  process.execve(process.execPath, words.concat(process.argv.slice(1)), env);
}

/** @param {string} detail */
function report(detail) {
  const file = process.env.PREHEAT_REPORT;
  if (!file) return;
  const counts = { modules: 0, cached: 0, compiled: 0, fetched_bytes: 0, pushed_bytes: 0 };
  const misses = [{ reason: "stepped_aside", count: 1, detail }];
  const line = Object.assign({ entry: process.argv[1] || "" }, counts, { misses });
  require("fs").appendFileSync(file, JSON.stringify(line) + "\n");
}

/** @returns {string} why the loader did not start, unless the addon has reported that */
function start() {
  try {
    const addon = loadAddon();
    // A program may stub what `require` gives, and some parts are loaded late.
    const builtin = process.getBuiltinModule || require;
    const { compileFunction, constants } = /** @type {typeof import("vm")} */ (builtin("vm"));

    // Its bytecode shows V8's flags, and is longer if coverage adds counters to the branches.
    let probes = 0;
    const probe = () =>
      compileFunction("return this.a || this.b || this.c || this.d || this.e || import('')", [], {
        filename: `preheat:probe-${1e6 + (probes++ % 1e6)}`,
        importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
        produceCachedData: true,
      });
    const firstProbe = probe();
    const cache = addon.attach(
      JSON.stringify(process.versions),
      /** @type {Buffer} */ (firstProbe.cachedData),
      process.env.NODE_OPTIONS || "",
      process.execArgv,
      __dirname,
    );
    if (!cache) return "";

    const text = cache.loaderText();
    const cachedData = cache.loaderBytecode() || undefined;
    // Node looks past frames of this scheme to tell whether a package has caused a warning.
    const filename = "node:preheat";
    const parts = compileFunction(text, ["process"], { filename, cachedData })(process);
    const keepLoader = () => {
      const made = compileFunction(text, ["process"], { filename, produceCachedData: true });
      if (made.cachedData) cache.keepLoaderBytecode(made.cachedData);
    };

    /** @type {Record<string, unknown>} */
    const loaded = { __proto__: null };
    /** @param {string} name @returns {any} */
    const requirePart = (name) => {
      if (!(name in loaded)) {
        const part = { exports: name in parts ? {} : builtin(name) };
        if (name in parts) parts[name](part, requirePart);
        loaded[name] = part.exports;
      }
      return loaded[name];
    };
    /** @type {typeof import("./start.cjs")} */
    const loader = requirePart("./start.cjs");
    return loader.start({
      cache,
      preload: module,
      probe,
      firstProbe,
      keepLoader: cachedData ? undefined : keepLoader,
    });
  } catch (error) {
    return `the loader did not start: ${error}`;
  }
}

delete require.cache[__filename];
if (!(LOADED in module.constructor)) {
  Object.defineProperty(module.constructor, LOADED, { value: true });
  try {
    restartIfOptionsAreHidden();
  } catch {
    // A worker cannot restart. It has its parent's options.
  }
  const reason = obstacle() || start();
  try {
    if (reason) report(reason);
  } catch (error) {
    // Under the permission model, even the report may be out of reach.
    if (!("permission" in process)) console.error(`preheat: PREHEAT_REPORT: ${error}`);
  }
}
