// A project's place in the store, as this process uses it until it ends.
"use strict";

const path = require("node:path");
const { isMainThread } = require("node:worker_threads");
const { Checkout } = require("./checkout.cjs");

/** @import { Transforms } from "./types" */
/** @typedef {{transforms: Transforms, checkout: Checkout}} Project */

const PACKAGE = path.dirname(__dirname);
const isChild = process.send !== undefined && /processChild\.js$/.test(process.argv[1] ?? "");
/** The same in jest's main process and its workers. */
const RUN = String(isChild ? process.ppid : process.pid);

/** @type {typeof Transforms | undefined} */
let Addon;
try {
  const addon = { exports: { Transforms: Addon } };
  process.dlopen(addon, path.join(PACKAGE, "preheat.node"));
  Addon = addon.exports.Transforms;
} catch {
  // The package is for another platform, or Node runs without addons. Tests still have to run.
}

/** @type {Map<string, Project | undefined>} By jest's `rootDir`. */
const projects = new Map();
/** @type {Transforms[]} */
const opened = [];

/** `undefined` if nothing can be shared. @param {string} folder */
function projectOf(folder) {
  if (Addon && !projects.has(folder)) {
    const transforms = new Addon(PACKAGE, folder);
    const root = transforms.root();
    const known = [...projects.values()].find((project) => project?.checkout.root === root);
    if (!known) opened.push(transforms);
    const isNew = root !== null && !known;
    projects.set(folder, isNew ? { transforms, checkout: new Checkout(root, transforms) } : known);
  }
  return projects.get(folder);
}

/** Files may have changed since the last one. */
function beginTestFile() {
  for (const project of projects.values()) project?.checkout.forget();
}

const folder = process.cwd();
// jest gives its workers half a second to end. So its main process publishes for them, although it
// may have transformed nothing, and then knows only the project that it was started in.
process.once("exit", () => {
  const isMain = isMainThread && !isChild;
  const isStartedIn = (/** @type {Transforms} */ it) => `${folder}/`.startsWith(`${it.root()}/`);
  for (const transforms of opened) transforms.finish(isMain || !isStartedIn(transforms));
  if (Addon && isMain && !opened.some(isStartedIn)) {
    const transforms = new Addon(PACKAGE, folder);
    if (transforms.root() !== null) transforms.finish(true);
  }
});

module.exports = { RUN, beginTestFile, projectOf };
