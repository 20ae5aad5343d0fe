// Serves the sources and the bytecode of ES modules.
"use strict";

const { translators } = require("internal/modules/esm/translators");
const { stringify } = require("internal/modules/helpers");
const { isAnyArrayBuffer, isArrayBufferView } = require("internal/util/types");
const { apply } = require("./builtins.cjs");
const { isTypeScript, withoutName } = require("./typescript.cjs");
const { pathOf } = require("./urls.cjs");

/** @typedef {import("./internals").Loading} Loading */

/** @param {import("./start.cjs").Parts} parts @param {any} methods those of Node's loader */
function installLoading(parts, methods) {
  const { run, foreign, compileCache, compiler, modules } = parts;
  const typescript = parts.typescript();
  const { cache, v8 } = run;
  /** The module on its way from the image to the compiler. @type {number | null} */
  let served = null;
  let servedText = "";
  let servedURL = "";

  /** Node reads a file unless its context has the source. @param {string} url @param {Loading} context */
  function serve(url, context) {
    const path = pathOf(url);
    if (!path || !run.begin(path) || !foreign.leavesFilesAlone) return;
    const isTyped = isTypeScript(path);
    const format = isTyped ? "module-typescript" : "module";
    const mayServe = !v8.isInspected() && (context.format ?? "module") === format;
    const id = mayServe ? modules.idOf(path) : null;
    const text = id === null ? null : cache.serve(id, true);
    if (text !== null) {
      served = id;
      servedURL = url;
      context.source = servedText = text;
      context.format = format;
    } else if (isTyped) {
      // Node may strip types just to tell the format.
      typescript.prepare(path, url);
    } else if (id !== null && !context.format && cache.isCommonJs(id)) {
      context.format = "commonjs";
    }
  }

  /** @param {string} url @param {Loading} context */
  const isServed = (url, { source }) =>
    served !== null && servedURL === url && servedText === source;

  /** @param {any} holder @param {string} name */
  function interceptLoad(holder, name) {
    const nodes = holder[name];
    holder[name] = function (/** @type {any} */ resolved, /** @type {Loading} */ context) {
      const url = typeof resolved === "string" ? resolved : resolved.url;
      served = null;
      // Node 22 loads a module again, with no context, to word an error.
      if (context) serve(url, context);
      return apply(nodes, this, arguments);
    };
  }
  if (methods.loadAndTranslateForImportInRequiredESM) {
    interceptLoad(methods, "loadAndTranslateForImportInRequiredESM");
    interceptLoad(methods, "load");
  } else {
    interceptLoad(require("internal/modules/esm/load"), "defaultLoadSync");
  }

  const nodesModule = /** @type {Function} */ (translators.get("module"));
  /** It gets the text that V8 will, whatever hooks have done to it. @type {import("./internals").Translator} */
  function translateModule(url, context) {
    precompile(url, context);
    return apply(nodesModule, this, arguments);
  }
  translators.set("module", translateModule);

  /** @param {string} url @param {Loading} context */
  function precompile(url, context) {
    const { format, source } = context;
    const fromImage = isServed(url, context) ? served : null;
    served = null;
    const path = pathOf(url);
    const isText =
      typeof source === "string" || isArrayBufferView(source) || isAnyArrayBuffer(source);
    if (!path || !isText || !run.begin(path)) return compileCache.bypass(url, true);
    const isTyped = format === "module-typescript";
    if (isTyped && !typescript.isCached) return;
    if (fromImage === null && foreign.isInTheWay)
      cache.miss("foreign_hooks", `${path} was loaded through them`);
    const text = isTyped ? withoutName(stringify(source), url) : stringify(source);
    compiler.precompileModule(path, url, (context.source = text), fromImage);
  }

  /** @param {string} format */
  function interceptStripping(format) {
    const nodes = translators.get(format);
    if (!nodes) return;
    translators.set(format, function (url, context) {
      // What the image serves has been stripped.
      if (isServed(url, context)) return apply(translateModule, this, arguments);
      const path = pathOf(url);
      if (path && run.begin(path)) {
        typescript.prepare(path, url);
        // Node 22 compiles this out of the loader's sight, so only its stripping can be kept.
        const isHidden = format === "commonjs-typescript" && !methods.getOrCreateModuleJob;
        if (isHidden && typescript.isCached) compiler.skip(path, path, false);
      }
      return apply(nodes, this, arguments);
    });
  }
  interceptStripping("module-typescript");
  interceptStripping("commonjs-typescript");
}

module.exports = { installLoading };
