// Node ignores the options in a configuration file or an env file if `NODE_OPTIONS` is set. If it
// is set only for the preload, that would change the program, so Node starts again without it.
"use strict";

const { readFileSync, statSync } = require("fs");

delete require.cache[__filename];

/** @param {string} flag @param {number} index @param {string[]} all */
function namesOptions(flag, index, all) {
  if (/^--experimental(-default)?-config-file/.test(flag)) return true;
  const [, isEnvFile, file = all[index + 1]] =
    /^(--env-file(?:-if-exists)?)(?:=(.*))?$/.exec(flag) || [];
  // A pipe cannot be read a second time.
  const isRegular = isEnvFile && statSync(file, { throwIfNoEntry: false })?.isFile();
  return isRegular && readFileSync(file, "utf8").includes("NODE_OPTIONS");
}

const { NODE_OPTIONS = "", ...env } = process.env;
const isOnlyThePreload = /^--require "[^"]*\/register\.cjs"$/.test(NODE_OPTIONS);
// A worker has its parent's options, and a forked child would lose its channel.
const canRestart = require("worker_threads").isMainThread && !process.send;
if (isOnlyThePreload && canRestart && process.execve && process.execArgv.some(namesOptions)) {
  try {
    const addon = { exports: /** @type {typeof import("./addon")} */ ({}) };
    process.dlopen(addon, `${__dirname}/preheat.node`);
    addon.exports.keepDescriptors();
  } catch {
    // Addons are forbidden. The options matter more often than the descriptors.
  }
  const node = [process.argv0, "--require", `${__dirname}/register.cjs`, ...process.execArgv];
  process.execve(process.execPath, [...node, "--", ...process.argv.slice(1)], env);
}
