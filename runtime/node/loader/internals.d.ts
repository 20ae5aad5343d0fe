// The shapes in Node's internals that the loader uses. `node-modules.d.ts` says where they are.

export interface Instance extends NodeJS.Module {
  _compile(text: string, filename: string, format?: string): any;
  [marker: symbol]: unknown;
}

export interface ResolveOptions {
  paths?: string[];
  conditions?: Set<string>;
}

export interface ModuleInternals {
  new (id: string): Instance;
  prototype: Instance;
  wrap(text: string): string;
  wrapper: string[];
  isBuiltin(name: string): boolean;
  _cache: Record<string, Instance>;
  _pathCache: Record<string, string>;
  _extensions: Record<string, (module: Instance, filename: string) => unknown>;
  _resolveFilename(
    request: string,
    parent?: Instance | null,
    isMain?: boolean,
    options?: ResolveOptions,
  ): string;
  _resolveLookupPaths(request: string, parent: NodeJS.Module): string[];
  _findPath(request: string, paths: string[] | null, isMain: boolean): string | false;
  _nodeModulePaths(folder: string): string[];
  _stat: unknown;
  _readPackage: unknown;

  /** There once `node:module` has loaded. */
  enableCompileCache?: unknown;
}

/** One of Node's built-in modules. */
export interface Builtin {
  loaded: boolean;
  exports: any;
  /** Gives its exports, to Node and to the program. */
  compileForInternalLoader(): any;
}

/** Where an import leads. */
export interface Resolved {
  url: string;
  format: string | null | undefined;
}

/** What Node knows of an ES module before it is compiled. */
export interface Loading {
  format?: string | null;
  importAttributes?: object;
  responseURL?: string;
  source?: unknown;
}

/** Makes V8's record of a module of one format. */
export type Translator = (this: unknown, url: string, context: Loading) => unknown;

export interface ModuleRequest {
  specifier: string;
  attributes: object;
  phase?: number;
}

/** V8's record of an ES module. */
export interface Wrap {
  isCommonJS?: boolean;
  getModuleRequests(): ModuleRequest[];
  getStatus(): number;
  link(targets: Wrap[]): void;
}

/** Node's state of one ES module. Releases differ in which of these they have. */
export interface Job {
  constructor: new (...parameters: unknown[]) => Job;
  url: string;
  module: Wrap;
  modulePromise: Promise<Wrap>;
  isMain: boolean;
  phase?: number;
  /** The jobs that it needs, or a promise of them. */
  linked: any;
  instantiated?: Promise<unknown>;
  commonJsDeps: unknown[];
  run?: () => unknown;
}

/** Node's loader of ES modules. */
export interface Loader {
  loadCache: {
    get(url: string): Job | undefined;
    set(url: string, type: undefined, job: Job): void;
    delete(url: string): void;
  };
  getOrCreateModuleJob(parentURL: string, request: ModuleRequest, type: unknown): Job;
  getModuleJobForImport(specifier: string, parentURL: string, attributes: object): Promise<Job>;
}
