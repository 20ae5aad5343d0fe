// Node ignores the options in a configuration file or an env file if `NODE_OPTIONS` is set. If a
// shell has passed it on only for the preload, that would change the program, so Node starts again.
"use strict";

const { readFileSync, statSync } = require("fs");

delete require.cache[__filename];

/** @param {string} flag @param {number} index @param {string[]} all */
function namesOptions(flag, index, all) {
  if (/^--(experimental-(default-)?)?config-file/.test(flag)) return true;
  const [, isEnvFile, file = all[index + 1]] =
    /^(--env-file(?:-if-exists)?)(?:=(.*))?$/.exec(flag) || [];
  const found = isEnvFile && statSync(file, { throwIfNoEntry: false });
  // A pipe cannot be read a second time.
  return found && found.isFile() && readFileSync(file, "utf8").includes("NODE_OPTIONS");
}

/** @param {string} preload @param {() => typeof import("./addon")} loadAddon */
function restart(preload, loadAddon) {
  // A worker has its parent's options. Only for `--watch` is it known how a channel was opened.
  const channel = /** @type {{ fd: number } | undefined} */ (
    /** @type {unknown} */ (process.channel)
  );
  const canRestart = !channel || process.env.WATCH_REPORT_DEPENDENCIES;
  if (!canRestart || !require("worker_threads").isMainThread) return;
  if (!process.execArgv.some(namesOptions)) return;
  if (process.permission && !process.permission.has("child")) return;
  if (channel) process.env.NODE_CHANNEL_FD = `${channel.fd}`;
  const options = [`--require=${preload}`, ...process.execArgv, "--", ...process.argv.slice(1)];
  try {
    loadAddon().restart(process.execPath, process.argv0, options);
  } finally {
    // Addons are forbidden, or the store is out of reach. This loses inherited descriptors.
    if (process.execve) process.execve(process.execPath, [process.argv0, ...options], process.env);
  }
}

module.exports = { restart };
