// What `addon/` exports. The Rust functions of the same names say more.

export interface Host {
  /** `process.versions`, as JSON. */
  versions: string;
  nodeOptions: string;
  execArgv: string[];
  conditions: string[];
  /** If not, those that the options name are added. */
  knowsConditions: boolean;
  folder: string;
}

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

/** Before `begin` and after `end`, every call does nothing. */
export interface Cache {
  readonly canReplay: boolean;
  readonly hasAsyncHooks: boolean;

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

  isRicherRun(): boolean;
  changesV8Flags(): boolean;
  settle(): void;
  flush(andReport: boolean): void;
  end(): void;
}

/** The text of one of the loader's files. */
export function part(name: string): string | null;
/** `null` if this thread has to run without the cache. The report then says why. */
export function attach(host: Host, probe: Uint8Array): Cache | null;
