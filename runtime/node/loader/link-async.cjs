// Linking by position on Node 22, which links an imported graph breadth first, through promises, and
// a required one depth first.
//
// The turns that those promises take decide which of two `import()` calls runs first. So of imported
// graphs, only the entry's is linked here.
"use strict";

const { ModuleJob, ModuleJobSync } = require("internal/modules/esm/module_job");
const { kEmptyObject } = require("internal/util");
const { apply, hasLines, keys, resolved, startsWith, setPrototypeOf } = require("./builtins.cjs");
const { Linker, shortenWalk } = require("./linker.cjs");
const { pathOf } = require("./urls.cjs");

/** @typedef {import("./internals").Job} Job */
/** @typedef {import("./addon").ModuleId} ModuleId */

/** Whether Node's code still has what this file relies on. */
const isKnown = () =>
  hasLines(ModuleJob.prototype._link, [
    "this.#loader.getModuleJobForImport(",
    "this.module.link(modules);",
    "return dependencyJobs;",
  ]) &&
  hasLines(ModuleJob, [
    "moduleOrModulePromise, isMain, inspectBrk, isForRequireInImportedCJS = false) {",
    "const dependencyJobs = await moduleJob.linked;",
  ]) &&
  hasLines(ModuleJobSync, [
    "this.#loader.getModuleJobForRequire(specifier, this.url, attributes);",
    "this.linked = jobs;",
  ]);

/**
 * @param {import("./start.cjs").Parts} parts
 * @param {import("./internals").Loader} loader
 * @returns {boolean} whether this Node is known
 */
function installLinking(parts, loader) {
  if (!isKnown()) return false;
  const linker = new Linker(parts, loader);
  installForEntry(parts, loader, linker);
  installForRequire(parts, loader, linker);
  return true;
}

/** @param {import("./start.cjs").Parts} parts @param {import("./internals").Loader} loader @param {Linker} linker */
function installForEntry({ run }, loader, linker) {
  const nodes = ModuleJob.prototype._link;
  /** The jobs that wait to be linked, while the entry is. @type {{ job: Job, id: ModuleId, depth: number }[] | undefined} */
  let queue;
  let depth = 0;

  /** @type {import("./linker.cjs").Way["create"]} */
  function create(url, wrap, id) {
    const job = new ModuleJob(loader, url, kEmptyObject, wrap, false, false);
    linker.register(job, id);
    queue?.push({ job, id, depth: depth + 1 });
    return job;
  }

  /** @param {Job} job @param {(Job | Promise<Job>)[]} needed */
  async function linkLater(job, needed) {
    const jobs = await Promise.all(needed);
    job.module.link(await Promise.all(jobs.map((next) => next.modulePromise)));
    return jobs;
  }

  /** @param {Job} entry @param {ModuleId} entryId */
  function linkEntry(entry, entryId) {
    /** Stand-ins, from which Node's walk reaches the jobs that Node makes. @type {object[]} */
    const start = [];
    linker.asked = [];
    linker.register(entry, entryId);
    queue = [{ job: entry, id: entryId, depth }];
    /** Node loads one depth after another, which decides which of two faults it reports. @type {Promise<unknown>[]} */
    const loading = [];
    /** @type {Promise<unknown>} */
    let shallower = resolved(undefined);
    for (const { job, id, depth: own } of queue) {
      if (own > depth && loading.length > 0)
        shallower = Promise.all(loading.splice(0)).catch(() => new Promise(() => {}));
      depth = own;
      /** @type {Promise<Job>[]} */
      const asked = [];
      let requests;
      const needed = linker.targetsOf(job, id).map((target, n) => {
        const next = target === null ? undefined : linker.jobOf(target, create);
        if (next) return next;
        const { specifier, attributes } = (requests ??= job.module.getModuleRequests())[n];
        const ask = () => loader.getModuleJobForImport(specifier, job.url, attributes);
        const promised = shallower.then(ask);
        asked.push(promised);
        loading.push(promised.then((next) => next.modulePromise));
        return promised;
      });
      if (asked.length === 0) {
        job.module.link(/** @type {Job[]} */ (needed).map((next) => next.module));
        job.linked = resolved(needed);
      } else {
        const linked = (job.linked = linkLater(job, needed));
        start.push({ linked: linked.then(() => Promise.all(asked)) });
      }
    }
    // The walk begins some turns from now, and it is the walk that reports a failure.
    for (const { linked } of /** @type {Job[]} */ (start)) linked.catch(() => {});
    Promise.all(loading).catch(() => {});
    queue = linker.asked = undefined;
    shortenWalk(entry, resolved(start));
    return entry.linked;
  }

  const methods = Object.getPrototypeOf(loader);
  const nodesImport = methods.import;
  methods.import = function (/** @type {unknown} */ specifier, /** @type {unknown} */ parentURL) {
    if (parentURL !== undefined && typeof specifier === "string" && !startsWith(specifier, "node:"))
      run.cache.miss("slower_path", `Node ${process.version} links what import() loads one by one`);
    return apply(nodesImport, this, arguments);
  };

  /** @this {Job} */
  ModuleJob.prototype._link = function () {
    if (queue) return resolved(undefined);
    const id = linker.moduleOf(this);
    if (this.isMain && run.isAtEntry && id !== null) {
      const linked = linkEntry(this, id);
      run.leaveEntry();
      return linked;
    }
    return apply(nodes, this, arguments);
  };
}

/** @param {import("./start.cjs").Parts} parts @param {import("./internals").Loader} loader @param {Linker} linker */
function installForRequire({ run, modules }, loader, linker) {
  const methods = Object.getPrototypeOf(loader);
  const nodes = methods.getModuleJobForRequire;
  /** @type {import("./linker.cjs").Way} */
  const way = {
    // The class's constructor would link the job, and sets no other fields than these.
    create(url, module, id) {
      const fields = {
        importAttributes: kEmptyObject,
        isMain: false,
        inspectBrk: false,
        url,
        module,
      };
      const job = setPrototypeOf(fields, ModuleJobSync.prototype);
      job.linked = linker.link(job, id, way);
      return job;
    },
    ask: ({ url }, { specifier, attributes }) => apply(nodes, loader, [specifier, url, attributes]),
    isRequired: true,
  };

  /** @param {string} specifier @param {string} parentURL @param {object} attributes */
  methods.getModuleJobForRequire = function (specifier, parentURL, attributes) {
    const path = keys(attributes).length === 0 && linker.isFree && pathOf(parentURL);
    const importer = path ? modules.idOf(path) : null;
    const target = importer === null ? null : run.cache.replayImport(importer, specifier);
    const job = target !== null && run.cache.canLink(target) && linker.jobOf(target, way.create);
    return job && !linker.isRunning(job) ? job : apply(nodes, this, arguments);
  };
}

module.exports = { installLinking };
