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

  loaderText(): string;
  loaderBytecode(): Uint8Array | null;
  keepLoaderBytecode(bytecode: Uint8Array): void;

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
  changesV8Flags(): boolean;
  settle(): void;
  flush(andReport: boolean): void;
  end(isMainThread: boolean): void;
}

/** `null` if this thread has to run without the cache. The report then says why. */
export function attach(
  versionsAsJson: string,
  probe: Uint8Array,
  nodeOptions: string,
  execArgv: string[],
  folder: string,
): Cache | null;

/** Keeps the process's descriptors open through `execve`. */
export function keepDescriptors(): void;
