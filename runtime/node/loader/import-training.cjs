// Gets ES modules' bytecode after they have run, when it holds the functions that were called.
//
// Node caches a module as it compiles it, and V8 finds the first function if it is given the same
// text and URL again. So each is imported once more, under a type that keeps it apart from the real
// one, by a module that then fails to link. Nothing is evaluated.
"use strict";

const { apply } = require("./builtins.cjs");
const { Module, hasMapInUse, nodesCompile } = require("./foreign.cjs");
const { urlOf } = require("./urls.cjs");

const IMPORTER = "/preheat/training.mjs";

/** @typedef {{ path: string, url: string, text: string }} EsModule */

let requests = 0;

/**
 * Node must have flushed its cache, and has new entries to flush afterwards.
 * @param {import("./addon").Cache} cache
 * @param {import("./foreign.cjs").Foreign} foreign
 * @param {EsModule[]} modules
 */
function compileAgain(cache, foreign, modules) {
  let current = modules[0];
  let type = "";
  // These come first and never pass a request on, so no other tool's hooks see one.
  const hooks = foreign.register({
    resolve(specifier, { parentURL }) {
      if (specifier !== type || parentURL !== urlOf(IMPORTER)) throw null;
      return { url: current.url, format: "module", importAttributes: { type }, shortCircuit: true };
    },
    load(url, { importAttributes }) {
      if (url !== current.url || importAttributes.type !== type) throw null;
      return { format: "module", source: current.text, shortCircuit: true };
    },
  });
  try {
    cache.bypass(urlOf(IMPORTER), true);
    for (let n = 0; n < modules.length; n++) {
      const { path, url, text } = (current = modules[n]);
      // The copy would take over the source map, which goes when the copy is collected.
      if (hasMapInUse(text)) continue;
      if (!cache.awaitRicher(path, url, text)) continue;
      // Node remembers both resolutions and modules, so each request is a new one.
      type = `preheat-${requests++}`;
      failToLink(`import "${type}" with { type: "${type}" }; import "stop";`);
    }
  } finally {
    hooks?.deregister();
  }
}

/** @param {string} importer */
function failToLink(importer) {
  try {
    apply(nodesCompile, new Module(""), [importer, IMPORTER, "module"]);
  } catch {
    // If it failed sooner than it should, there is no new entry, and the first bytecode stays.
  }
}

module.exports = { compileAgain };
