// On Node 20, code from bytecode has forgotten how it may import, so `import()` would fail in it.
"use strict";

const { internalBinding } = require("internal/bootstrap/realm");
const { table } = require("./builtins.cjs");

/**
 * @param {import("./addon").Cache} cache
 * @returns {Map<string, true>} for the names of the files that are given bytecode
 */
function restoreImports(cache) {
  const names = table();
  const { vm_dynamic_import_default_internal: usual } = internalBinding("symbols");
  const nodes = cache.importCallback();
  /** @type {typeof nodes} */
  const callback = (how, specifier, attributes, name) =>
    nodes(how ?? (names.get(name) && usual), specifier, attributes, name);
  internalBinding("module_wrap").setImportModuleDynamicallyCallback(callback);
  return names;
}

module.exports = { restoreImports };
