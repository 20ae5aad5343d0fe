// Node ignores the options in a configuration file or an env file if `NODE_OPTIONS` is set. If it
// is set only for the preload, that would change the program, so Node starts again without it.
"use strict";

const { existsSync, readFileSync } = require("fs");

delete require.cache[__filename];

/** @param {string} flag @param {number} index @param {string[]} all */
function namesOptions(flag, index, all) {
  if (/^--experimental(-default)?-config-file/.test(flag)) return true;
  const [, isEnvFile, file = all[index + 1]] =
    /^(--env-file(?:-if-exists)?)(?:=(.*))?$/.exec(flag) || [];
  return isEnvFile && existsSync(file) && readFileSync(file, "utf8").includes("NODE_OPTIONS");
}

const { NODE_OPTIONS = "", ...env } = process.env;
const isOnlyThePreload = /^--require "[^"]*\/register\.cjs"$/.test(NODE_OPTIONS);
if (isOnlyThePreload && process.execve && !process.send && process.execArgv.some(namesOptions)) {
  if (!process.execArgv.includes("--no-addons")) {
    const addon = { exports: /** @type {typeof import("./addon")} */ ({}) };
    process.dlopen(addon, `${__dirname}/preheat.node`);
    addon.exports.keepDescriptors();
  }
  const node = [process.argv0, "--require", `${__dirname}/register.cjs`, ...process.execArgv];
  process.execve(process.execPath, [...node, "--", ...process.argv.slice(1)], env);
}
