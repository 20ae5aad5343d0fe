// The preload. Any release of Node may read this file, so it uses nothing recent, and whatever
// goes wrong here, the program runs. Every start compiles it, so it is short.
"use strict";

/**
 * All that depends on Node's version. A row holds from its release until the next of that line.
 * @type {import("./addon").Release[]}
 */
// prettier-ignore
const RELEASES = [
  { major: 20, minor: 12, hasOldV8: true,  loadsImportsAtOnce: false, remembersMissingPackages: true },
  { major: 22, minor: 0,  hasOldV8: false, loadsImportsAtOnce: false, remembersMissingPackages: false },
  { major: 22, minor: 23, hasOldV8: false, loadsImportsAtOnce: true,  remembersMissingPackages: false },
  { major: 24, minor: 0,  hasOldV8: false, loadsImportsAtOnce: false, remembersMissingPackages: false },
  { major: 24, minor: 12, hasOldV8: false, loadsImportsAtOnce: true,  remembersMissingPackages: true },
  { major: 26, minor: 0,  hasOldV8: false, loadsImportsAtOnce: true,  remembersMissingPackages: true },
];
const LOADED = Symbol.for("preheat.loader");
/** What follows the folder of settings, in a path that `src/preload.rs` has made. */
const TAIL = "/../preheat.cjs";

const { env, execArgv, versions } = process;
const Module = /** @type {import("./internals").ModuleInternals} */ (module.constructor);
let settings = "";
let isInherited = false;

/** Takes the options that name this preload out of `words`. @param {string[]} words @param {string} [alias] */
function remove(words, alias) {
  for (let n = words.length - 1; n >= 0; n--) {
    const isApart = words[n - 1] === "--require" || words[n - 1] === "-r";
    const path = isApart ? words[n] : words[n].startsWith("--require=") ? words[n].slice(10) : "";
    const isOurs = path.endsWith(TAIL) || (alias && (path === alias || path === __filename));
    if (!isOurs) continue;
    if (path.endsWith(TAIL)) settings = path.slice(0, -TAIL.length);
    isInherited = true;
    words.splice(isApart ? --n : n, isApart ? 2 : 1);
  }
  return words;
}

const options = remove((env.NODE_OPTIONS || "").split(" "), "preheat/register");
if (isInherited && options.length > 0) env.NODE_OPTIONS = options.join(" ");
else if (isInherited) delete env.NODE_OPTIONS;
const hidFileOptions = isInherited && options.length === 0;
remove(execArgv);
// A worker inherits the preload without either list showing it.
for (const key in Module._pathCache) {
  if (Module._pathCache[key] !== __filename) continue;
  if (!settings && key.endsWith(TAIL + "\0")) settings = key.slice(0, -TAIL.length - 1);
  delete Module._pathCache[key];
}
delete require.cache[__filename];
// Another copy of the loader may have come first.
const isFirst = !(LOADED in Module);
Object.defineProperty(Module, LOADED, Object.create(null));

const folder = settings ? settings + "/loader" : __dirname;
function loadAddon() {
  const addon = { exports: /** @type {typeof import("./addon")} */ ({}) };
  process.dlopen(addon, folder + "/preheat.node");
  return addon.exports;
}

const version = versions.node.split(".");
const release = RELEASES.filter(
  (row) => row.major === +version[0] && row.minor <= +version[1],
).pop();
const isRestricted = "permission" in /** @type {object} */ (process);
let obstacle = "";
try {
  if (hidFileOptions && execArgv.join().includes("-file"))
    require("./restart.cjs").restart(settings ? settings + TAIL : __filename, loadAddon);
} catch {
  // The permission model forbids it.
}
try {
  if (versions.bun || versions.deno || versions.electron) {
    obstacle = "only Node itself is supported";
  } else if (!release) {
    obstacle = "Node " + process.version + " is not supported";
  } else if (isRestricted) {
    obstacle = "the permission model is on";
  } else if (env.NODE_V8_COVERAGE) {
    obstacle = "NODE_V8_COVERAGE is set";
  } else if (env.NODE_DISABLE_COMPILE_CACHE) {
    obstacle = "NODE_DISABLE_COMPILE_CACHE is set";
  } else if (isFirst) {
    const nodeOptions = env.NODE_OPTIONS || "";
    const node = { versions: JSON.stringify(versions), release, nodeOptions, execArgv };
    const loaded = loadAddon().load(node, { folder, settings, isInherited });
    if (loaded[2]) obstacle = loaded[0](process)(loaded[1], loaded[2], release, () => {});
  }
} catch (error) {
  obstacle = "the loader did not start: " + error;
}

try {
  if (obstacle && isFirst && env.PREHEAT_REPORT)
    require("./report.cjs").report(env.PREHEAT_REPORT, obstacle);
} catch (error) {
  // Under the permission model, or as another user, even the report may be out of reach.
  const isDenied = isRestricted || /** @type {NodeJS.ErrnoException} */ (error).code === "EACCES";
  if (!isDenied) console.error("preheat: PREHEAT_REPORT: " + error);
}
