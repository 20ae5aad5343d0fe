// Shows a trace what some code does, for the length of one synchronous call.
"use strict";

const crypto = require("node:crypto");
const fs = require("node:fs");
const Module = /** @type {any} */ (require("node:module"));
const os = require("node:os");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const workerThreads = require("node:worker_threads");
const { isInstalled } = require("./checkout.cjs");

/** @import { Trace } from "./trace.cjs" */
/** @import { Kind } from "./types" */
/** @typedef {(trace: Trace, parameters: any[], call: () => any) => any} Observer */

/** @type {Record<string, Kind>} The functions of `node:fs` that read, without their `Sync`. */
const READERS = {
  access: "type",
  createReadStream: "content",
  exists: "type",
  lstat: "link",
  open: "content",
  opendir: "entries",
  readFile: "content",
  readdir: "entries",
  readlink: "link",
  realpath: "link",
  stat: "type",
};
/** What they do would be missing after a hit, or cannot be put as a fact. */
const OTHERS = `appendFile copyFile cp createWriteStream glob link mkdir mkdtemp rename rm rmdir
  symlink truncate unlink writeFile`.split(/\s+/);
const SPAWNERS = "exec execFile execFileSync execSync fork spawn spawnSync".split(" ");
/** @type {[holder: object, prefix: string, names: string][]} Their answers differ between runs or machines. */
const UNSTEADY = [
  [Date, "Date", "now"],
  [Math, "Math", "random"],
  [crypto, "crypto", "randomBytes randomInt randomUUID"],
  [os, "os", "arch homedir hostname networkInterfaces release tmpdir userInfo"],
];
/** They read variables only to learn how to print, and those differ between any two machines. */
const PRINTERS =
  /\/node_modules\/(chalk|ci-info|debug|picocolors|supports-color)\/(?!node_modules)/;

/** @type {Trace | undefined} Unset while an observer runs, whose own calls are not the code's. */
let current;

/** @template T @param {(trace: Trace) => T} observe @param {() => T} otherwise */
function observed(observe, otherwise) {
  const trace = current;
  if (!trace) return otherwise();
  current = undefined;
  try {
    return observe(trace);
  } finally {
    current = trace;
  }
}

/** Code may keep one of these, and it works in each later call. @param {Function} real @param {Observer} observer @returns {Function} */
function standIn(real, observer) {
  /** @param {any[]} parameters @param {() => any} call */
  const run = (parameters, call) => observed((trace) => observer(trace, parameters, call), call);
  return new Proxy(real, {
    apply: (_, self, parameters) => run(parameters, () => Reflect.apply(real, self, parameters)),
    construct: (_, parameters, target) =>
      run(parameters, () => Reflect.construct(real, parameters, target)),
    get(_, name) {
      const value = Reflect.get(real, name);
      return name === "native" && value ? standIn(value, observer) : value;
    },
  });
}

/** @param {string} what @returns {Observer} */
const spoiling = (what) => (trace, _, call) => (trace.spoil(`it ${what}`), call());

/**
 * Tools time themselves and name their caches with such things. The project's own code has little
 * use for them but to shape a result.
 * @param {Trace} trace @param {string} what
 */
function noteUnsteady(trace, what) {
  // Past these lies the code that has only loaded the caller, or asked for the transform.
  const isEnd = (/** @type {string} */ it) => it.startsWith("node:") || it.startsWith(__dirname);
  const file = callers().find((it) => isEnd(it) || !isInstalled(it));
  if (file && !isEnd(file)) trace.spoil(`${file} uses ${what}`);
}

/** @param {string} what @returns {Observer} */
const unsteady = (what) => (trace, _, call) => (noteUnsteady(trace, what), call());

/** @type {Observer} */
const dating = (trace, parameters, call) =>
  parameters.length > 0 ? call() : unsteady("Date")(trace, parameters, call);

/** @param {string} name @returns {Observer} */
const reading = (name) => (trace, parameters, call) => {
  const [place, how] = parameters;
  if (name === "open" && !["r", 0, undefined].includes(how)) trace.spoil("it writes a file");
  if (how?.recursive) trace.spoil("it lists a tree of folders");
  const isPath = typeof place === "string" || place instanceof URL || Buffer.isBuffer(place);
  if (!isPath) return call();
  const file = path.resolve(place instanceof URL ? fileURLToPath(place) : String(place));
  if (name === "lstat") trace.noteFile("type", file);
  // Before and after, so that a change in between spoils the trace.
  trace.noteFile(READERS[name], file);
  try {
    return call();
  } finally {
    if (READERS[name] !== "type") trace.noteFile(READERS[name], file);
  }
};

/** @type {Observer} */
function resolving(trace, [request, parent, , options], call) {
  let found;
  try {
    return (found = call());
  } finally {
    if (!Module.isBuiltin(request)) {
      trace.noteResolution(request, parent?.filename, options?.paths, found);
    }
  }
}

/** @type {Observer} */
const hashing = (trace, parameters, call) => (trace.noteHashed(parameters), call());

/** @param {"stdout" | "stderr"} stream @returns {Observer} */
const printing = (stream) => (trace, parameters, call) => {
  trace.printed.push([stream, Buffer.from(parameters[0]).toString()]);
  return call();
};

/** @type {[holder: any, name: string, observer: Observer, standIns: WeakMap<Function, Function>][]} */
const functions = [];
/** @param {object} holder @param {string} name @param {Observer} observer */
function add(holder, name, observer) {
  functions.push([holder, name, observer, new WeakMap()]);
}

function listFunctions() {
  for (const name of [...Object.keys(READERS), ...OTHERS]) {
    const observer = name in READERS ? reading(name) : spoiling(`calls fs.${name}`);
    add(fs, name, observer);
    add(fs, `${name}Sync`, observer);
    add(fs.promises, name, observer);
  }
  for (const name of SPAWNERS)
    add(require("node:child_process"), name, spoiling("starts a process"));
  for (const [holder, prefix, names] of UNSTEADY) {
    for (const name of names.split(" ")) add(holder, name, unsteady(`${prefix}.${name}`));
  }
  add(globalThis, "Date", dating);
  add(workerThreads, "Worker", spoiling("starts a thread"));
  add(process, "dlopen", spoiling("loads native code"));
  add(Module, "_resolveFilename", resolving);
  // jest reads source maps whenever the code looks at a stack, which is none of the code's doing.
  add(Error, "prepareStackTrace", (_trace, _parameters, call) => call());
  add(crypto, "hash", hashing);
  add(crypto.Hash.prototype, "update", hashing);
  add(process.stdout, "write", printing("stdout"));
  add(process.stderr, "write", printing("stderr"));
}

/** The files of the nearest functions on the stack, without this one. */
function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ all) => all,
    stackTraceLimit: 12,
  });
  const frames = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return frames.map((it) => it.getFileName() ?? "").filter((it) => it && it !== __filename);
}

/** Whether the code that has touched `process.env` is one of `PRINTERS`. */
function isPrinter() {
  const [file = ""] = callers();
  // Node itself asks how to print too, and whether to tell a watcher of each module.
  return file.startsWith("node:") || PRINTERS.test(file);
}

/** @param {NodeJS.ProcessEnv} real */
function watchedVariables(real) {
  /** @param {(trace: Trace) => void} note */
  const tell = (note) =>
    observed(
      (trace) => void (isPrinter() || note(trace)),
      () => {},
    );
  /** @param {string | symbol} name */
  const read = (name) => typeof name === "string" && tell((it) => it.note("variable", name));
  /** @param {string | symbol} name @param {unknown} value */
  const write = (name, value) =>
    Reflect.get(real, name) !== value && tell((it) => it.spoil(`it sets ${String(name)}`));
  return new Proxy(real, {
    get: (_, name) => (read(name), Reflect.get(real, name)),
    has: (_, name) => (read(name), Reflect.has(real, name)),
    getOwnPropertyDescriptor: (_, name) => (
      read(name),
      Reflect.getOwnPropertyDescriptor(real, name)
    ),
    ownKeys: () => (tell((it) => it.spoil("it lists all variables")), Reflect.ownKeys(real)),
    set: (_, name, value) => (write(name, value), Reflect.set(real, name, value)),
    deleteProperty: (_, name) => (write(name, undefined), Reflect.deleteProperty(real, name)),
  });
}

/** @param {string[]} real */
function watchedArguments(real) {
  const tell = () =>
    observed(
      (trace) => noteUnsteady(trace, "process.argv"),
      () => {},
    );
  return new Proxy(real, { get: (_, name) => (tell(), Reflect.get(real, name)) });
}

/**
 * `modules` takes the place of `require.cache`. Otherwise the code could use a module that jest has
 * loaded, along with whatever that had read and remembered by then.
 * @template T @param {Trace} trace @param {object} modules @param {() => T} code
 */
function withPatches(trace, modules, code) {
  if (functions.length === 0) listFunctions();
  const present = functions.filter(([holder, name]) => typeof holder[name] === "function");
  const replacements = present.map(([holder, name, observer, standIns]) => {
    const real = holder[name];
    if (!standIns.has(real)) standIns.set(real, standIn(real, observer));
    return [holder, name, standIns.get(real)];
  });
  replacements.push(
    [process, "env", watchedVariables(process.env)],
    [process, "argv", watchedArguments(process.argv)],
    [Module, "_cache", modules],
  );
  const restorers = replacements.map(([holder, name, value]) => {
    const [real, isOwn] = [holder[name], Object.hasOwn(holder, name)];
    holder[name] = value;
    // What the code has put over a stand-in stays, as it would without one.
    return () => holder[name] === value && (isOwn ? (holder[name] = real) : delete holder[name]);
  });
  const outer = current;
  current = trace;
  try {
    return code();
  } finally {
    current = outer;
    restorers.forEach((restore) => restore());
  }
}

/** Runs Preheat's own code in the middle of a traced call. @template T @param {() => T} code */
const unobserved = (code) => observed(code, code);

module.exports = { unobserved, withPatches };
