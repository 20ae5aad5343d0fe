// Joins Node's loader of ES modules, below any hooks. Hooks of its own would send Node down other
// paths, with other errors and another order of microtasks.
"use strict";

const { apply, getPrototypeOf } = require("./builtins.cjs");

/** @param {import("./start.cjs").Parts} parts */
function installImports(parts) {
  const { cache, release, v8 } = parts.run;
  const module = require("internal/modules/esm/loader");
  const nodes = module.getOrInitializeCascadedLoader;
  if (!nodes) return;
  let isInstalled = false;

  /** Node asks for its loader at the start of each `import()`, and each `require` of an ES module. */
  module.getOrInitializeCascadedLoader = function () {
    const loader = apply(nodes, this, arguments);
    cache.yieldToProgram();
    v8.refreshFlags();
    if (!release.loadsImportsAtOnce) {
      cache.miss("stepped_aside", `Node ${process.version} cannot cache ES modules`);
    } else if (!isInstalled) {
      isInstalled = true;
      require("./import-resolve.cjs").installResolving(parts, getPrototypeOf(loader));
      require("./import-load.cjs").installLoading(parts, getPrototypeOf(loader));
      const { installLinking } =
        "getOrCreateModuleJob" in loader ? require("./link-sync.cjs") : require("./link-async.cjs");
      if (!installLinking(parts, loader))
        cache.miss("slower_path", `Node ${process.version} links ES modules in an unknown way`);
    }
    return loader;
  };
}

module.exports = { installImports };
