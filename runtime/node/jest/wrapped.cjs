// The transformer that `preheat/jest` wraps. It is loaded only when a file needs it.
"use strict";

const { createRequire } = require("node:module");
const path = require("node:path");
const { hashOf } = require("./hash.cjs");
const { withTypesHash } = require("./ts-jest.cjs");

/** @import { Project } from "./project.cjs" */
/** @import { Trace } from "./trace.cjs" */
/** @import { Job, Result, Settings, TransformOptions, Transformer } from "./types" */

/** Finds a transformer as jest does. @param {string} name @param {string} rootDir */
function locate(name, rootDir) {
  const paths = [rootDir];
  try {
    // jest brings its own, which a project need not have installed.
    let search = [path.dirname(require.main?.filename ?? rootDir), rootDir];
    // Plug'n'Play lets each package find only those that it depends on.
    const way = process.versions.pnp ? ["jest", "@jest/core", "jest-config"] : ["jest-config"];
    if (name === "babel-jest") {
      for (const step of way) search = [path.dirname(require.resolve(step, { paths: search }))];
      paths.unshift(...search);
    }
  } catch {
    // Then it has to be the project's.
  }
  try {
    return require.resolve(
      name.replace(/^<rootDir>/, () => `${rootDir}/`),
      { paths },
    );
  } catch (cause) {
    throw new Error(`preheat/jest: cannot find the transformer "${name}" from ${rootDir}`, {
      cause,
    });
  }
}

class Wrapped {
  /** @type {Project | undefined} */
  project;
  /** @type {Trace | undefined} If it is set, the transformer is loaded and called under it. */
  trace;
  /** @type {Transformer | undefined} */
  #traced;
  /** @type {Transformer | undefined} */
  #plain;

  /** @param {Settings} settings @param {string} rootDir */
  constructor({ transformer, options = {} }, rootDir) {
    this.path = locate(transformer.trim(), rootDir);
    /** @type {Record<string, unknown>} */
    this.options = { ...options };
    /** Of a transformer whose ways are known here. */
    this.name =
      /\/node_modules\/(babel-jest(?=\/build\/index\.js$)|ts-jest(?=\/dist\/index\.js$))/.exec(
        this.path,
      )?.[1];
    // Tests can see that ts-jest sets this as it loads.
    if (this.name === "ts-jest") process.env.TS_JEST = "1";
  }

  get isLoaded() {
    return this.#traced !== undefined;
  }

  get canInstrument() {
    return (this.#traced ?? this.#plain)?.canInstrument === true;
  }

  /** @returns {Transformer} */
  #load() {
    const exported = createRequire(this.path)(this.path);
    const main = exported?.__esModule ? exported.default : exported;
    const transformer = main?.createTransformer ? main.createTransformer(this.options) : main;
    if (typeof transformer?.process === "function") return transformer;
    const need = "a `process`, and no asynchronous `createTransformer`";
    throw new TypeError(`preheat/jest: to be wrapped, ${this.path} has to have ${need}`);
  }

  /**
   * A trace sees only what happens before a call returns. ts-jest has done its work by then, unless
   * it goes on to Babel.
   * @param {Job} job
   */
  endsAtOnce({ isAsync, options }) {
    const babel = this.options.babelConfig ?? options.config.globals?.["ts-jest"]?.babelConfig;
    return !isAsync || (this.name === "ts-jest" && !babel);
  }

  /**
   * @template T
   * @param {Job} job
   * @param {(transformer: Transformer, parameters: [string, string, TransformOptions]) => T} call
   */
  #call(job, call) {
    const { source, file } = job;
    const [trace, options] = [this.trace, { ...job.options, transformerConfig: this.options }];
    if (!trace || !this.endsAtOnce(job)) {
      return call((this.#plain ??= this.#load()), [source, file, options]);
    }
    options.cacheFS = trace.watch(options.cacheFS);
    try {
      return trace.run(() => call((this.#traced ??= this.#load()), [source, file, options]));
    } finally {
      trace.noteTransformed(file, source);
    }
  }

  /** @param {Job} job @returns {string | Promise<string>} */
  getCacheKey(job) {
    return this.#call(job, (it, parameters) => {
      const method = (job.isAsync && it.getCacheKeyAsync) || it.getCacheKey;
      const { configString, instrument } = job.options;
      if (!method) return hashOf(job.source, job.file, configString, instrument);
      return method.apply(it, parameters);
    });
  }

  /**
   * @param {Job} job
   * @param {(hash: string) => void} [onTypes] hears ts-jest's hash of the file's types, if it has one
   * @returns {Result | Promise<Result>}
   */
  process(job, onTypes) {
    const checkout = this.name === "ts-jest" ? this.project?.checkout : undefined;
    return this.#call(job, (it, parameters) => {
      const run = () => ((job.isAsync && it.processAsync) || it.process).apply(it, parameters);
      if (!checkout || !onTypes) return run();
      return withTypesHash(it, { file: job.file, options: parameters[2], checkout }, onTypes, run);
    });
  }
}

module.exports = { Wrapped };
