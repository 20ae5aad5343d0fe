// The transforms of one transformer under one configuration of jest.
//
// A key covers what is known before the transformer is loaded. All that it then reads is in its
// trace, and an artifact is served only while those facts hold.
"use strict";

const { Facts } = require("./checkout.cjs");
const { hashOf } = require("./hash.cjs");
const { mentionsRoot, pack, unpack } = require("./portable.cjs");
const { RUN, projectOf } = require("./project.cjs");
const { Trace } = require("./trace.cjs");

/** @import { Project } from "./project.cjs" */
/** @import { Answer, Artifact, Fact, Job, Printed, Result, TransformOptions } from "./types" */
/** @import { Wrapped } from "./wrapped.cjs" */
/** @typedef {{key: string, artifact: Artifact, failing: Fact[]}} Found */

/** @typedef {{job: Job, trace: Trace, found: Found | undefined, began: number, printed: Printed, types?: string}} Attempt */

/** Thrown through ts-jest, to stop it before it compiles a file whose result still stands. */
const STILL_STANDS = Symbol("preheat");

/** @type {Map<string, Cache | undefined>} */
const caches = new Map();
/** @type {Map<string, Trace>} One for each transformer in each project. */
const traces = new Map();
/** @type {Map<string, Facts>} By their trace's key. */
const storedFacts = new Map();

/** A function, a class's instance or a cycle has no text that says what it does. @param {unknown} value */
function describe(value) {
  try {
    return JSON.stringify(value, function (name) {
      const part = this[name];
      if (part instanceof RegExp) return { regExp: String(part) };
      const isPlain = [Object.prototype, Array.prototype, null].includes(
        Object.getPrototypeOf(part ?? {}),
      );
      if (isPlain || ["string", "number", "boolean"].includes(typeof part)) return part;
      throw new TypeError();
    });
  } catch {
    return undefined;
  }
}

/** @param {Job} job */
const isSetup = ({ file, options: { config } }) =>
  config.setupFiles.includes(file) || config.setupFilesAfterEnv.includes(file);

class Cache {
  #project;
  /** The key of the list that names its artifacts, and a part of theirs. */
  #list;
  /** @type {Map<string, Job>} The setup files that were served before ts-jest was loaded. */
  #unheard = new Map();

  /**
   * `undefined` if every file is the transformer's.
   * @param {Wrapped} wrapped @param {TransformOptions} options
   */
  static of(wrapped, { config, configString }) {
    const project = (wrapped.project = projectOf(config.rootDir));
    if (!project) return undefined;
    const options = describe(wrapped.options);
    const name = [wrapped.path, options, configString].join("\0");
    if (caches.has(name)) return caches.get(name);
    caches.set(name, undefined);

    const { checkout, transforms } = project;
    if (!config.cache || options === undefined) {
      const why = config.cache ? "the transformer's options are not JSON" : "jest's cache is off";
      return void transforms.miss("stepped_aside", why);
    }
    // Those two follow from the checkout's path and the user's name.
    const jest = { ...JSON.parse(configString), id: null, cacheDirectory: null };
    const setup = checkout.withoutRoot(JSON.stringify([wrapped.path, options, jest]));
    const list = hashOf(setup, transforms.lockfile(), process.version, process.platform);
    if (transforms.fetch(list, RUN)) caches.set(name, new Cache(wrapped, project, list));
    return caches.get(name);
  }

  /** @param {Wrapped} wrapped @param {Project} project @param {string} list */
  constructor(wrapped, project, list) {
    this.wrapped = wrapped;
    this.#project = project;
    this.#list = list;
  }

  /**
   * `undefined` leaves the file to the transformer.
   * @param {Job} job @returns {Answer | undefined | Promise<Answer>}
   */
  answer(job) {
    const { wrapped } = this;
    const obstacle = this.#project.transforms.obstacle(job.file);
    if (obstacle) this.#project.transforms.miss("excluded", obstacle);
    // Babel gives the same result either way, so it is called in the way that can be traced.
    const isTraceable = wrapped.endsAtOnce(job) || wrapped.name === "babel-jest";
    if (!isTraceable) this.#project.transforms.miss("stepped_aside", `${job.file} is an ES module`);
    const found = obstacle || !isTraceable ? undefined : this.#find(job);
    // Once ts-jest holds a program, it has to hear of each file, which may have been edited.
    const mustAsk = wrapped.name === "ts-jest" && wrapped.isLoaded;
    this.#unheard.delete(job.file);
    if (found?.failing.length === 0 && !mustAsk) {
      if (wrapped.name === "ts-jest" && isSetup(job)) this.#unheard.set(job.file, job);
      this.#project.transforms.noteUse(this.#listing(job, found.key, found.artifact));
      return this.#served(job, found.artifact, 0);
    }
    const trace = (wrapped.trace ??= this.#trace());
    this.#catchUp();
    return obstacle || !isTraceable || trace.flaw
      ? undefined
      : this.#make({ job, trace, found, began: performance.now(), printed: [] });
  }

  /** The types that a setup file declares or imports apply only once ts-jest has heard of it. */
  #catchUp() {
    for (const job of this.#unheard.values()) {
      try {
        this.wrapped.process({ ...job, isAsync: false }, () => {
          throw STILL_STANDS;
        });
      } catch {
        // jest has its result already.
      }
    }
    this.#unheard.clear();
  }

  #trace() {
    const name = [this.#project.checkout.root, this.wrapped.path].join("\0");
    const trace = traces.get(name) ?? new Trace(this.#project);
    traces.set(name, trace);
    return trace;
  }

  /** The key for any checkout, and that for a result which depends on this one's path. @param {Job} job */
  #keys({ source, file, options, isAsync }) {
    const { checkout } = this.#project;
    const flags = Object.entries(options).filter(([, value]) => typeof value === "boolean");
    const key = hashOf(this.#list, checkout.subjectOf(file), flags.sort(), isAsync, source);
    return [key, hashOf(key, checkout.root)];
  }

  /** @param {Job} job @param {string} key @param {Artifact} artifact */
  #listing({ file }, key, { trace }) {
    return { list: this.#list, key, file, needs: trace };
  }

  /** An artifact whose facts hold, or else one whose facts do not. @param {Job} job */
  #find(job) {
    const { checkout, transforms } = this.#project;
    /** @type {Found | undefined} */
    let found;
    for (const key of this.#keys(job)) {
      /** @type {Artifact | null} */
      const artifact = JSON.parse(transforms.get(key) ?? "null");
      if (!artifact) continue;
      let facts = storedFacts.get(artifact.trace);
      // Another worker's trace may have grown.
      if (!facts || facts.length < artifact.facts) {
        const known = [...traces.values()].find((trace) => trace.key === artifact.trace)?.facts;
        facts = new Facts(checkout, known ?? JSON.parse(transforms.get(artifact.trace) ?? "[]"));
        storedFacts.set(artifact.trace, facts);
      }
      if (facts.length < artifact.facts) continue;
      found = { key, artifact, failing: facts.failing(artifact.facts) };
      if (found.failing.length === 0) break;
    }
    return found;
  }

  /** @param {Job} job @param {Result} result @param {boolean} canInstrument @param {() => void} [onTake] @returns {Answer} */
  #answer({ file, source, options }, result, canInstrument, onTake) {
    const key = hashOf(
      result,
      canInstrument,
      source,
      file,
      options.instrument,
      options.configString,
    );
    return { key, canInstrument, take: () => (onTake?.(), result) };
  }

  /** @param {Job} job @param {Artifact} artifact @param {number} spent in ms */
  #served(job, artifact, spent) {
    const { checkout, transforms } = this.#project;
    return this.#answer(job, unpack(artifact, job.file), artifact.canInstrument, () => {
      for (const [stream, text] of artifact.printed) process[stream].write(checkout.withRoot(text));
      transforms.countServed(job.file, Math.max(0, artifact.ms - spent));
    });
  }

  /** @param {Attempt} attempt */
  #make(attempt) {
    const { wrapped } = this;
    const { job, trace, found, printed } = attempt;
    const isAsync = job.isAsync && wrapped.endsAtOnce(job);
    /** The compiler's view of the files is in the hash, and its own code is not. @param {string} hash */
    const onTypes = (hash) => {
      const isOfTool = (/** @type {Fact} */ [kind]) => /module|resolution|variable/.test(kind);
      attempt.types = hash;
      if (found?.artifact.types === hash && !found.failing.some(isOfTool)) throw STILL_STANDS;
    };
    let made;
    try {
      // Its key may cover what it does not read to transform. And loading it may show at once that
      // it cannot be traced, in which case jest's cache goes by that key.
      if (!wrapped.name || !wrapped.isLoaded) {
        wrapped.getCacheKey({ ...job, isAsync: false });
        printed.push(...trace.printed);
        if (trace.flaw) return undefined;
      }
      made = wrapped.process({ ...job, isAsync }, onTypes);
    } catch (error) {
      // It may have failed only because it was not called asynchronously.
      return job.isAsync === isAsync ? this.#ended(attempt, error) : undefined;
    }
    printed.push(...trace.printed);
    const { hashedRoot } = trace;
    const store = (/** @type {Result} */ result) => this.#store(attempt, result, hashedRoot);
    return made instanceof Promise
      ? made.then(store, (it) => this.#ended(attempt, it))
      : store(made);
  }

  /** @param {Attempt} attempt @param {unknown} error what the transformer has thrown */
  #ended({ job, trace, found, began }, error) {
    if (!found || error !== STILL_STANDS) {
      return this.#answer(job, { code: "", map: "failed" }, false, () => {
        throw error;
      });
    }
    if (found.failing.length > 0) this.#share(job, trace, found.key, found.artifact);
    else this.#project.transforms.noteUse(this.#listing(job, found.key, found.artifact));
    return this.#served(job, found.artifact, performance.now() - began);
  }

  /** @param {Attempt} attempt @param {Result} result @param {boolean} hashedRoot */
  #store({ job, trace, found, began, printed, types }, result, hashedRoot) {
    const { checkout, transforms } = this.#project;
    const [ms, { canInstrument }] = [performance.now() - began, this.wrapped];
    transforms.countMade();
    if (!found) transforms.miss("not_on_server", job.file);
    else transforms.miss("changed", `${job.file} rests on ${found.failing[0]?.[1] ?? "a type"}`);
    // jest says what is wrong with any other.
    if (typeof result?.code === "string") {
      for (const line of printed) line[1] = checkout.withoutRoot(line[1]);
      const packed = { ...pack({ code: result.code, map: result.map }, job.file), printed };
      const [anywhere, here] = this.#keys(job);
      const key = hashedRoot || mentionsRoot(packed, checkout.root) ? here : anywhere;
      this.#share(job, trace, key, { ...packed, canInstrument, ms, types });
    }
    return this.#answer(job, result, canInstrument);
  }

  /** @param {Job} job @param {Trace} trace @param {string} key @param {Omit<Artifact, "trace" | "facts">} made */
  #share(job, trace, key, made) {
    if (trace.flaw) return;
    const artifact = { ...made, trace: trace.key, facts: trace.facts.length };
    this.#project.transforms.share(this.#listing(job, key, artifact), JSON.stringify(artifact));
    trace.storeSoon();
  }
}

module.exports = { Cache };
