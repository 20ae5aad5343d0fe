// Makes Node's own records of ES modules straight from the image, and links them by position.
//
// Node has a *job* for each module, which holds V8's record, and keeps the jobs in a registry by their
// URLs. These are the same jobs in the same registry. What is left out is resolving, loading and
// translating each request. A request that the image cannot answer with an ES module goes to Node.
"use strict";

const { internalBinding } = require("internal/bootstrap/realm");
const { SourceTextModuleTypes, compileSourceTextModule } = require("internal/modules/esm/utils");
const { Array, apply, resolved, table } = require("./builtins.cjs");
const { toUrl } = require("./urls.cjs");

const { kEvaluating, kEvaluationPhase } = internalBinding("module_wrap");

/** @typedef {import("./addon").ModuleId} ModuleId */
/** @typedef {import("./internals").Job} Job */
/** @typedef {import("./internals").Wrap} Wrap */
/** @typedef {import("./internals").ModuleRequest} ModuleRequest */

/**
 * How one release of Node makes the jobs of one graph.
 * @typedef {object} Way
 * @property {(url: string, wrap: Wrap, id: ModuleId) => Job} create makes a job, and links it
 * @property {(importer: Job, request: ModuleRequest) => Job} ask has Node find or make one
 * @property {boolean} isRequired whether `require` has asked for the graph
 */

class Linker {
  /** @type {Map<ModuleId, Job>} */
  #jobs = table();
  /** The jobs that Node has given while the entry is linked. @type {Job[] | undefined} */
  asked;
  /** Made only at the entry, since promise hooks would see it. @type {Promise<unknown> | undefined} */
  #done;
  #parts;
  #loader;

  /** @param {import("./start.cjs").Parts} parts @param {import("./internals").Loader} loader */
  constructor(parts, loader) {
    this.#parts = parts;
    this.#loader = loader;
  }

  /** Whether nothing but Node would have a say in loading a module now. */
  get isFree() {
    const { run, foreign } = this.#parts;
    // `--watch` is told of each module by the steps that are left out here.
    const isWatched = process.env.WATCH_REPORT_DEPENDENCIES;
    return (
      foreign.leavesFilesAlone && foreign.leavesPathsAlone && !run.v8.isInspected() && !isWatched
    );
  }

  /**
   * The image's module that Node has just compiled for a new job, if it can be linked from here.
   * @param {Job} job
   */
  moduleOf({ url, module }) {
    const { run, compiler } = this.#parts;
    const id = compiler.takeModule(url);
    // A URL with a query is another instance of the module, which no position stands for.
    const isOwn = id !== null && module && url === toUrl(run.cache.pathOf(id));
    return isOwn && this.isFree ? id : null;
  }

  /**
   * The job for a target. There is none if Node has loaded that module by itself.
   * @param {ModuleId} id
   * @param {Way["create"]} create
   */
  jobOf(id, create) {
    const known = this.#jobs.get(id);
    if (known) return known;
    const { run, compiler } = this.#parts;
    const url = toUrl(run.cache.pathOf(id));
    const text = this.#loader.loadCache.get(url) ? null : compiler.precompileTarget(id, url);
    if (text === null) return undefined;
    const kind = SourceTextModuleTypes?.kUser ?? this.#loader;
    const job = create(url, compileSourceTextModule(url, text, kind), id);
    if (this.asked && "instantiated" in job) job.instantiated = this.#done ??= resolved(undefined);
    return job;
  }

  /** @param {Job} job @param {ModuleId} id @returns {(ModuleId | null)[]} */
  targetsOf(job, id) {
    return this.#parts.run.cache.link(id) ?? job.module.getModuleRequests().map(() => null);
  }

  /** Node has an error of its own for a `require` that leads back to such a job. @param {Job} job */
  isRunning(job) {
    return job.module.getStatus() === kEvaluating;
  }

  /** Registers a job before its requests, which may lead back to it. @param {Job} job @param {ModuleId} id */
  register(job, id) {
    this.#loader.loadCache.set(job.url, undefined, job);
    this.#jobs.set(id, job);
  }

  /**
   * Links a new job, and depth first all that it needs.
   * @param {Job} job
   * @param {ModuleId} id
   * @param {Way} way
   * @returns {Job[]} the jobs that have to run before it
   */
  link(job, id, way) {
    const targets = this.targetsOf(job, id);
    const wraps = Array(targets.length);
    /** @type {Job[]} */
    const needed = [];
    let requests;
    let isLinked = false;
    let n = 0;
    job.commonJsDeps = [];
    this.register(job, id);
    try {
      for (; n < targets.length; n++) {
        const target = targets[n];
        let next = target === null ? undefined : this.jobOf(target, way.create);
        if (!next || (way.isRequired && this.isRunning(next))) {
          const request = (requests ??= job.module.getModuleRequests())[n];
          next = way.ask(job, request);
          job.commonJsDeps[n] = next.module.isCommonJS;
          if (request.phase !== kEvaluationPhase) {
            wraps[n] = next.module;
            continue;
          }
          this.asked?.push(next);
        }
        needed[needed.length] = next;
        wraps[n] = next.module;
      }
      job.module.link(wraps);
      isLinked = true;
    } finally {
      // Throwing the error again would have Node print this line as its source.
      if (!isLinked) {
        this.#loader.loadCache.delete(job.url);
        this.#jobs.delete(id);
        this.#parts.run.cache.forgetAnswersAfter(id, n);
      }
    }
    return needed;
  }
}

/**
 * Before Node instantiates a graph, it walks all of it with a promise for each request. The length
 * of that walk shows in the order of microtasks, but at the entry no code is there yet to see it. So
 * there Node walks only `start`, and the jobs from the image are marked as the walk would mark them.
 * @param {Job} entry
 * @param {Job["linked"]} start
 */
function shortenWalk(entry, start) {
  entry.run = function () {
    const { linked } = entry;
    delete entry.run;
    entry.linked = start;
    // The walk reads `linked` before this returns.
    const running = apply(
      /** @type {Function} */ (/** @type {unknown} */ (entry.run)),
      entry,
      arguments,
    );
    entry.linked = linked;
    return running;
  };
}

module.exports = { Linker, shortenWalk };
