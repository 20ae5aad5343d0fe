// Hashes all that TypeScript's answer for one file depends on.
//
// The compiler reads the whole project, so an edit to any file fails a fact of every result. But a
// file's code and errors follow from the options, the files that it imports, directly or not, and
// those that declare something global. If these are the same, its result still stands.
//
// This uses internals of ts-jest and TypeScript. Where they are missing, there is no hash.
"use strict";

const { existsSync, readFileSync } = require("node:fs");
const path = require("node:path");
const { hash, hashOf } = require("./hash.cjs");
const { unobserved } = require("./patches.cjs");

/** @import { Checkout } from "./checkout.cjs" */
/** @import { TransformOptions } from "./types" */
/** @typedef {any} SourceFile */

/** @type {WeakMap<SourceFile, string>} */
const texts = new WeakMap();
/** @type {WeakMap<object, Graph>} */
const graphs = new WeakMap();

/** A script, or a module with `declare global`, `declare module` or `export as namespace`. @param {SourceFile} file */
function isGlobal(file) {
  if (file.fileName.endsWith(".json")) return false;
  if (!file.externalModuleIndicator || !file.moduleAugmentations) return true;
  const { moduleAugmentations, jsGlobalAugmentations, symbol } = file;
  return (
    moduleAugmentations.length > 0 || jsGlobalAugmentations?.size || symbol?.globalExports?.size
  );
}

/** The files of one of TypeScript's programs, and what each refers to. */
class Graph {
  /** @type {Map<SourceFile, {targets: SourceFile[], names: string[], hash?: string}>} */
  #nodes = new Map();
  #checkout;
  #globals;
  #common;

  /** @param {any} program @param {Checkout} checkout */
  constructor(program, checkout) {
    this.#checkout = checkout;
    // This binds each file, which finds what it declares.
    program.getTypeChecker();
    /** @type {SourceFile[]} */
    const files = program.getSourceFiles();
    /** @param {SourceFile} from @param {unknown} request @param {string | undefined} to */
    const link = (from, request, to) => {
      const [node, target] = [this.#node(from), to && program.getSourceFile(to)];
      node.names.push(`${request} ${to} ${Boolean(target)}`);
      if (target) node.targets.push(target);
    };
    /** @param {any} found @param {string} name @param {unknown} mode @param {string} from */
    const linkResolved = (found, name, mode, from) => {
      const to = found.resolvedModule ?? found.resolvedTypeReferenceDirective;
      link(program.getSourceFileByPath(from), `${name} ${mode}`, to?.resolvedFileName);
    };
    program.forEachResolvedModule(linkResolved);
    program.forEachResolvedTypeReferenceDirective(linkResolved);
    for (const file of files) {
      const folder = path.dirname(file.fileName);
      for (const { fileName } of file.referencedFiles) {
        const [name, endings] = [path.resolve(folder, fileName), ["", ".ts", ".tsx", ".d.ts"]];
        endings.forEach((ending) => link(file, "reference", name + ending));
      }
      // A second copy of a package stands for the first.
      if (file.redirectInfo) link(file, "copy", file.redirectInfo.redirectTarget.fileName);
    }

    // Their order decides which of two overloads wins.
    const globals = files.filter(isGlobal);
    this.#globals = this.#reach(globals, new Set());
    const options = checkout.withoutRoot(JSON.stringify(program.getCompilerOptions()));
    const problems = program.getOptionsDiagnostics().length;
    this.#common = hashOf(options, problems, this.#hashes(this.#globals));
  }

  /** @param {SourceFile} file */
  hashFor(file) {
    const reached = this.#hashes(this.#reach([file], this.#globals));
    return hashOf(this.#common, reached);
  }

  /** @param {SourceFile} file */
  #node(file) {
    const node = this.#nodes.get(file) ?? { targets: [], names: [] };
    this.#nodes.set(file, node);
    return node;
  }

  /** @param {SourceFile[]} roots @param {Set<SourceFile>} known left out, with all that they reach */
  #reach(roots, known) {
    const reached = new Set(roots);
    for (const file of reached) {
      for (const target of this.#node(file).targets) if (!known.has(target)) reached.add(target);
    }
    return reached;
  }

  /** @param {Set<SourceFile>} files */
  #hashes(files) {
    return Array.from(files, (file) => {
      if (!texts.has(file)) texts.set(file, hash(file.text));
      const node = this.#node(file);
      const { fileName, impliedNodeFormat } = file;
      const about = () =>
        JSON.stringify([fileName, impliedNodeFormat, texts.get(file), node.names]);
      return (node.hash ??= hash(this.#checkout.withoutRoot(about())));
    });
  }
}

/** Its `type` decides how a lone file is compiled. @param {string} file @returns {string} */
function nearestPackage(file) {
  const folder = path.dirname(file);
  const manifest = path.join(folder, "package.json");
  if (existsSync(manifest)) return readFileSync(manifest, "utf8");
  return folder === file ? "" : nearestPackage(folder);
}

/**
 * Runs `transform`, and gives `onHash` the hash before the file is compiled. That may throw to spare
 * the work.
 * @template T
 * @param {any} transformer
 * @param {{file: string, options: TransformOptions, checkout: Checkout}} subject
 * @param {(hash: string) => void} onHash
 * @param {() => T} transform
 */
function withTypesHash(transformer, { file, options, checkout }, onHash, transform) {
  const settings = transformer._configsFor?.(options);
  const service = transformer._compiler?._compilerInstance?._languageService;
  // Another's code may look at any part of the program, or at any file.
  const steps = Object.values(settings?.resolvedTransformers ?? {}).flat().length;
  if (steps !== 1 || settings.babelConfig || process.env.TS_JEST_HOOKS) return transform();

  if (settings.isolatedModules) {
    const known = checkout.withoutRoot(JSON.stringify(settings.parsedTsConfig.options));
    onHash(unobserved(() => hashOf(known, nearestPackage(file))));
  }
  if (!service) return transform();
  // By this call, ts-jest has added the file to the program.
  const { getEmitOutput } = service;
  service.getEmitOutput = (/** @type {unknown[]} */ ...parameters) => {
    const program = service.getProgram();
    const source = program.getSourceFile(file);
    if (source && program.forEachResolvedModule && program.forEachResolvedTypeReferenceDirective) {
      const graph = graphs.get(program) ?? unobserved(() => new Graph(program, checkout));
      graphs.set(program, graph);
      onHash(unobserved(() => graph.hashFor(source)));
    }
    return getEmitOutput.apply(service, parameters);
  };
  try {
    return transform();
  } finally {
    service.getEmitOutput = getEmitOutput;
  }
}

module.exports = { withTypesHash };
