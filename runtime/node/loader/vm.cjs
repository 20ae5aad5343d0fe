// Counts the files that a program compiles itself through `node:vm`, as jest and vitest do. None of
// them is cached, and a report that left them out would claim too much.
"use strict";

const { BuiltinModule } = require("internal/bootstrap/realm");
const {
  Proxy,
  alone,
  apply,
  construct,
  getPrototypeOf,
  intercepted,
  setPrototypeOf,
  startsWith,
} = require("./builtins.cjs");

/** @param {import("./addon").Cache} cache @param {typeof import("node:vm")} vm */
function watch(cache, vm) {
  /** @param {unknown} name @param {unknown} bytecode the program's own */
  function count(name, bytecode) {
    const isFile = typeof name === "string" && (name[0] === "/" || startsWith(name, "file:"));
    if (isFile && !bytecode) cache.countThroughVm(name);
  }

  /**
   * The class stays Node's own. Only its call of `super` comes by here.
   * @param {Function | undefined} Class
   * @param {(parameters: any[]) => void} note
   */
  function onConstruct(Class, note) {
    /** @param {Function} Base @param {any[]} parameters @param {Function} target */
    const trap = (Base, parameters, target) => {
      const made = construct(Base, parameters, target);
      note(parameters);
      return made;
    };
    if (Class) setPrototypeOf(Class, new Proxy(getPrototypeOf(Class), alone({ construct: trap })));
  }

  onConstruct(vm.Script, (parameters) => count(parameters[1], parameters[4]));
  onConstruct(vm.SourceTextModule, ({ 0: options }) =>
    count(options.identifier, options.cachedData),
  );
  vm.compileFunction = intercepted(vm.compileFunction, (nodes, self, parameters) => {
    const compiled = apply(nodes, self, parameters);
    count(parameters[2]?.filename, parameters[2]?.cachedData);
    return compiled;
  });
}

/** @param {import("./addon").Cache} cache */
function installVm(cache) {
  const builtin = /** @type {import("./internals").Builtin} */ (BuiltinModule.map.get("vm"));
  if (builtin.loaded) return watch(cache, builtin.exports);
  const load = builtin.compileForInternalLoader;
  builtin.compileForInternalLoader = () => {
    builtin.compileForInternalLoader = load;
    const vm = apply(load, builtin, []);
    watch(cache, vm);
    return vm;
  };
}

module.exports = { installVm };
