// Node's internal modules, as far as the loader uses them. Older releases lack what is optional.

declare module "internal/bootstrap/realm" {
  export const BuiltinModule: {
    exists(name: string | symbol): boolean;
    map: Map<string, import("./internals").Builtin>;
  };
  export function internalBinding(name: string): any;
}

declare module "internal/modules/cjs/loader" {
  export const Module: import("./internals").ModuleInternals;
  export const kIsExecuting: symbol | undefined;
  export const kModuleSource: symbol | undefined;
}

declare module "internal/modules/customization_hooks" {
  export const resolveHooks: unknown[];
  export const loadHooks: unknown[];
}

declare module "internal/modules/helpers" {
  export const constants: typeof import("node:module").constants;
  export function enableCompileCache(options?: unknown): {
    status: number;
    directory?: string;
    message?: string;
  };
  /** Older releases lack the compile cache. */
  export const flushCompileCache: () => void;
  export function getCompileCacheDir(): string | undefined;
  export function getCjsConditions(): Set<string>;
  export function makeRequireFunction(module: NodeJS.Module): NodeJS.Require;
  export function setHasStartedUserCJSExecution(): void;
  export function stringify(source: unknown): string;
}

declare module "internal/modules/esm/get_format" {
  export function defaultGetFormatWithoutErrors(url: URL, context: object): string | null;
}

declare module "internal/modules/esm/load" {
  export function defaultLoadSync(url: string, context: import("./internals").Loading): unknown;
}

declare module "internal/modules/esm/loader" {
  const loader: { getOrInitializeCascadedLoader?: () => import("./internals").Loader };
  export = loader;
}

declare module "internal/modules/esm/module_job" {
  type Class = { new (...parameters: unknown[]): import("./internals").Job; prototype: any };
  export const ModuleJob: Class;
  export const ModuleJobBase: Class;
  export const ModuleJobSync: Class;
}

declare module "internal/modules/esm/module_map" {
  type Resolved = import("./internals").Resolved;
  export class ResolveCache {
    serializeKey(specifier: string, attributes: object): string;
    get(key: string, parentURL: string | undefined): Resolved | undefined;
    set(key: string, parentURL: string | undefined, result: Resolved): this;
  }
}

declare module "internal/modules/esm/utils" {
  export const SourceTextModuleTypes: { kUser: string } | undefined;
  export const requestTypes: Record<string, symbol>;
  export function getDefaultConditions(): readonly string[];
  export function compileSourceTextModule(
    url: string,
    text: string,
    kind: unknown,
  ): import("./internals").Wrap;
}

declare module "internal/modules/esm/translators" {
  export const translators: Map<string, import("./internals").Translator>;
}

declare module "internal/modules/typescript" {
  export function stripTypeScriptModuleTypes(source: string, file: string, name?: unknown): string;
}

declare module "internal/options" {
  export function getOptionValue(name: string): boolean | undefined;
}

declare module "internal/timers" {
  export type List = { msecs: number };
  export const timerListMap: Record<number, List | undefined>;
}

declare module "internal/url" {
  export { URL, fileURLToPath, pathToFileURL } from "node:url";
}

declare module "internal/util" {
  export const kEmptyObject: object;
}

declare module "internal/util/types" {
  export { isAnyArrayBuffer, isArrayBufferView, isProxy } from "node:util/types";
}
