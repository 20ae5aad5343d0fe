// Linking by position on Node 24 and later, which link every graph synchronously, in `syncLink`.
"use strict";

const { internalBinding } = require("internal/bootstrap/realm");
const { ModuleJob, ModuleJobBase } = require("internal/modules/esm/module_job");
const { requestTypes } = require("internal/modules/esm/utils");
const { kEmptyObject } = require("internal/util");
const { apply, hasLines } = require("./builtins.cjs");
const { Linker, shortenWalk } = require("./linker.cjs");

const { kEvaluationPhase } = internalBinding("module_wrap");

/** @typedef {import("./internals").Job} Job */

/** Whether Node's code still has what this file relies on. @param {object} loader */
const isKnown = (loader) =>
  hasLines(ModuleJobBase.prototype.syncLink, [
    "this.loader.loadCache.set(this.url, this.type, this);",
    "this.loader.getOrCreateModuleJob(this.url, request, requestType);",
    "this.commonJsDeps[idx] = job.module.isCommonJS;",
    "this.module.link(modules);",
    "return evaluationDepJobs;",
  ]) &&
  hasLines(loader.constructor, [
    "(\n      this,\n      url,\n      importAttributes,\n      moduleOrModulePromise,\n      " +
      "request.phase,\n      isMain,\n      inspectBrk,\n      requestType,\n    );",
  ]) &&
  hasLines(ModuleJob, [
    "this.linked = this.link(requestType);",
    "if (this.instantiated === undefined) {",
  ]);

/**
 * @param {import("./start.cjs").Parts} parts
 * @param {import("./internals").Loader} loader
 * @returns {boolean} whether this Node is known
 */
function installLinking(parts, loader) {
  if (!isKnown(loader)) return false;
  const { run } = parts;
  const linker = new Linker(parts, loader);
  const nodes = ModuleJobBase.prototype.syncLink;
  /** Tells a job that is being made here from one of Node's. @type {import("./linker.cjs").Way | undefined} */
  let nextWay;
  let nextId = 0;

  /** The jobs of a graph are all of its root's class. @param {Job} root @param {unknown} type */
  function wayOf({ constructor: Class, phase }, type) {
    /** @type {import("./linker.cjs").Way} */
    const way = {
      create(url, wrap, id) {
        nextWay = way;
        nextId = id;
        return new Class(loader, url, kEmptyObject, wrap, phase, false, false, type);
      },
      ask: (importer, request) => loader.getOrCreateModuleJob(importer.url, request, type),
      isRequired: type === requestTypes.kImportInRequiredESM,
    };
    return way;
  }

  /** @this {Job} @param {unknown} type */
  ModuleJobBase.prototype.syncLink = function (type) {
    const way = nextWay;
    nextWay = undefined;
    if (way) return linker.link(this, nextId, way);

    const id = linker.moduleOf(this);
    // A job that is in the registry already was first imported in another phase.
    const isPlain =
      this.phase === kEvaluationPhase &&
      type !== requestTypes.kRequireInImportedCJS &&
      !loader.loadCache.get(this.url);
    const isEntry = this.isMain && run.isAtEntry;
    if (id === null || !isPlain) {
      const needed = apply(nodes, this, arguments);
      if (isEntry) run.leaveEntry();
      return needed;
    }
    if (!isEntry) return linker.link(this, id, wayOf(this, type));

    /** @type {Job[]} */
    const asked = (linker.asked = []);
    try {
      return linker.link(this, id, wayOf(this, type));
    } finally {
      linker.asked = undefined;
      if (this instanceof ModuleJob) shortenWalk(this, asked);
      run.leaveEntry();
    }
  };
  return true;
}

module.exports = { installLinking };
