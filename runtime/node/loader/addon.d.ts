// What `addon/` exports. The Rust functions of the same names say more.

/** A CommonJS module from the image. */
export interface Served {
  ticket: number;
  text: string;
  /** Whether its name or its package says that it is CommonJS. */
  isDeclared: boolean;
  /** Where its bytecode lies in `Cache.bytecode()`. */
  start: number;
  end: number;
}

export interface Arrived {
  ticket: number;
  bytecode?: Uint8Array;
  isTrained: boolean;
}

/** Before `begin` and after `end`, the calls below `begin` do nothing. */
export interface Cache {
  readonly canReplay: boolean;
  readonly hasAsyncHooks: boolean;

  /** Says whether V8 can be told. */
  setIsLoading(isLoading: boolean): boolean;

  /** Unless they are all, those that the options name are added. */
  setConditions(conditions: string[], areAll: boolean): void;
  begin(entry: string): boolean;
  bytecode(): ArrayBuffer | null;
  yieldToProgram(): void;
  setV8Flags(probe: Uint8Array): void;
  miss(reason: "foreign_hooks" | "compile_cache_taken" | "stepped_aside", detail: string): void;

  replayRequire(importer: string, specifier: string): string | null;
  /** An empty path stands for a CommonJS module. */
  replayImport(importer: string, specifier: string): string | null;
  witness(importer: string, specifier: string, isImport: boolean, target: string): void;

  serve(path: string): Served | null;
  arrive(path: string, text: string): Arrived | null;
  count(ticket: number, isCached: boolean): void;
  countUncached(): undefined;
  keep(ticket: number, bytecode: Uint8Array, atOnce: boolean): void;

  compileCacheParent(): string | null;
  useCompileCache(folder: string): void;
  offerAhead(): void;
  serveModule(path: string, url: string): string | null;
  /** How many other URLs have the name that this one has in the compile cache. */
  namesakes(url: string): number;
  isCommonJs(path: string): boolean;
  /** These two say whether there is nothing to learn. */
  offer(path: string, name: string, text: string, isModule: boolean, mayBeCached: boolean): boolean;
  entrust(path: string, url: string): boolean;

  /** Says whether Node should now compile this ES module again. */
  awaitRicher(path: string, url: string, text: string): boolean;
  bypass(name: string, isModule: boolean): void;

  isRicherRun(): boolean;
  isFirstWarmRun(): boolean;
  changesV8Flags(): boolean;
  settle(): void;
  flush(andReport: boolean): void;
  end(isMainThread: boolean): void;
}

/** The build and the options of this thread's Node. */
export interface Node {
  /** `process.versions`, as JSON. */
  versions: string;
  nodeOptions: string;
  execArgv: string[];
}

/** The loader's text, with what an earlier start has kept. */
export interface Loader {
  text: string;
  bytecode?: Uint8Array;
  probe?: Uint8Array;
}

export function recallLoader(node: Node): Loader;
export function keepLoader(node: Node, probe: Uint8Array, bytecode: Uint8Array): void;

/** `null` if this thread has to run without the cache. The report then says why. */
export function attach(node: Node, probe: Uint8Array, folder: string): Cache | null;

/** Keeps the process's descriptors open through `execve`. */
export function keepDescriptors(): void;
