// Serves the sources and the bytecode of ES modules.
"use strict";

const { translators } = require("internal/modules/esm/translators");
const { stringify } = require("internal/modules/helpers");
const { isAnyArrayBuffer, isArrayBufferView } = require("internal/util/types");
const { apply, endsWith } = require("./builtins.cjs");
const { pathOf } = require("./urls.cjs");

/** @typedef {import("./internals").Loading} Loading */

/** @param {string} path */
const isTypeScript = (path) =>
  endsWith(path, ".ts") || endsWith(path, ".mts") || endsWith(path, ".cts");

/** @param {import("./start.cjs").Parts} parts @param {any} methods those of Node's loader */
function installLoading({ run, foreign, compileCache, compiler, modules }, methods) {
  const { cache, v8 } = run;
  /** The module on its way from the image to the compiler. @type {number | null} */
  let served = null;
  let servedText = "";
  let servedURL = "";

  /** Node reads a file unless its context has the source. @param {string} url @param {Loading} context */
  function serve(url, context) {
    const path = pathOf(url);
    if (!path || !run.begin(path) || !foreign.leavesFilesAlone) return;
    // Node may strip types just to tell the format, so its entries are seen to first.
    if (isTypeScript(path)) return compileCache.leave(path, url);
    if (v8.isInspected() || (context.format ?? "module") !== "module") return;
    const id = modules.idOf(path);
    if (id === null) return;
    const text = cache.serve(id, true);
    if (text !== null) {
      served = id;
      servedURL = url;
      context.source = servedText = text;
      context.format = "module";
    } else if (!context.format && cache.isCommonJs(id)) {
      context.format = "commonjs";
    }
  }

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

  /** @param {string} format @param {(url: string, context: Loading) => void} before */
  function interceptTranslator(format, before) {
    const nodes = translators.get(format);
    if (!nodes) return;
    translators.set(format, function (url, context) {
      before(url, context);
      return apply(nodes, this, arguments);
    });
  }
  // A translator gets the text that V8 will, whatever hooks have done to it.
  interceptTranslator("module", (url, context) => {
    const { format, source } = context;
    const fromImage = servedURL === url && servedText === source ? served : null;
    served = null;
    const path = pathOf(url);
    const isText =
      typeof source === "string" || isArrayBufferView(source) || isAnyArrayBuffer(source);
    if (!path || !isText || !run.begin(path)) return compileCache.bypass(url, true);
    if (format === "module-typescript") return;
    if (fromImage === null && foreign.isInTheWay)
      cache.miss("foreign_hooks", `${path} was loaded through them`);
    compiler.precompileModule(path, url, (context.source = stringify(source)), fromImage);
  });
  interceptTranslator("module-typescript", (url) => {
    const path = pathOf(url);
    if (path && run.begin(path)) compileCache.leave(path, url);
  });
}

module.exports = { installLoading };
