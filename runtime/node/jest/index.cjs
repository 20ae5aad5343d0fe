// `preheat/jest`: a transformer that wraps another, and shares its results through the server.
//
// index.cjs      what jest calls
// wrapped.cjs    the other transformer
// cache.cjs      decides whether a file is served, transformed and stored, or left alone
// trace.cjs      notes all that the other transformer learns, with the patches of patches.cjs
// checkout.cjs   whether those facts hold here
// ts-jest.cjs    which types a file depends on
// portable.cjs   takes the checkout's path out of a result
// project.cjs    the store and the server, through the addon
"use strict";

const { Cache } = require("./cache.cjs");
const { beginTestFile } = require("./project.cjs");
const { Wrapped } = require("./wrapped.cjs");

/** @import { Answer, Job, Settings, TransformOptions } from "./types" */

const EXAMPLE = '["preheat/jest", {"transformer": "babel-jest", "options": {}}]';

/** @param {Settings} settings */
function check(settings) {
  /** @param {string} problem */
  const refuse = (problem) => new TypeError(`preheat/jest: ${problem}, as in ${EXAMPLE}`);
  if (typeof settings?.transformer !== "string" || !settings.transformer.trim()) {
    throw refuse('"transformer" has to name the transformer to wrap');
  }
  const { transformer, options = {}, ...rest } = settings;
  if (transformer.trim() === "preheat/jest") throw refuse("it has to wrap another transformer");
  if (typeof options !== "object" || !options || Array.isArray(options)) {
    throw refuse('"options" has to be an object');
  }
  const [unknown] = Object.keys(rest);
  if (unknown) throw refuse(`"${unknown}" is unknown. Those of ${transformer} go in "options"`);
}

/**
 * jest calls this again for each test file, so what has to last is kept by `Cache`.
 * @param {Settings} settings
 */
function createTransformer(settings) {
  check(settings);
  beginTestFile();
  /** @type {{wrapped: Wrapped, cache?: Cache} | undefined} */
  let parts;
  /** @type {Map<string, Answer | undefined>} What was found for each key that jest has asked for. */
  const answers = new Map();

  /** Only now is jest's configuration known. @param {Job} job */
  function partsFor({ options }) {
    if (parts) return parts;
    const wrapped = new Wrapped(settings, options.config.rootDir);
    const cache = Cache.of(wrapped, options);
    return (parts = { wrapped: cache?.wrapped ?? wrapped, cache });
  }

  /** @param {Job} job */
  const nameOf = ({ file, source, options, isAsync }) =>
    [file, isAsync, options.instrument, options.supportsStaticESM, source].join("\0");

  /**
   * jest's own cache is keyed by the result, so that it never outlives what this one depends on.
   * @param {Job} job
   */
  const getCacheKey = (job) =>
    withAnswer(job, (answer) => {
      answers.set(nameOf(job), answer);
      return answer ? answer.key : partsFor(job).wrapped.getCacheKey(job);
    });

  /** @param {Job} job */
  function transform(job) {
    /** @param {Answer | undefined} answer */
    const give = (answer) => {
      answers.delete(nameOf(job));
      const { wrapped } = partsFor(job);
      if (!answer) wrapped.project?.transforms.countMade();
      const result = answer ? answer.take() : wrapped.process(job);
      transformer.canInstrument = (answer ?? wrapped).canInstrument;
      return result;
    };
    return answers.has(nameOf(job)) ? give(answers.get(nameOf(job))) : withAnswer(job, give);
  }

  /** @template T @param {Job} job @param {(answer: Answer | undefined) => T} use */
  function withAnswer(job, use) {
    const answer = partsFor(job).cache?.answer(job);
    return answer instanceof Promise ? answer.then(use) : use(answer);
  }

  /** @template T @param {(job: Job) => T} run @param {boolean} isAsync */
  function method(run, isAsync) {
    /** @param {string} source @param {string} file @param {TransformOptions} options */
    return (source, file, options) => run({ source, file, options, isAsync });
  }

  const transformer = {
    // jest reads this after each transform.
    canInstrument: false,
    getCacheKey: method(getCacheKey, false),
    getCacheKeyAsync: method(getCacheKey, true),
    process: method(transform, false),
    processAsync: method(transform, true),
  };
  return transformer;
}

module.exports = { createTransformer };
