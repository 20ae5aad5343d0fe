// What `addon/` exports. The Rust functions of the same names say more.

/** A module from the image. */
export interface Served {
  ticket: number;
  text: string;
  /** Whether its name or its package says that it is CommonJS. */
  isDeclared: boolean;
}

export interface Arrived {
  ticket: number;
  hasBytecode: boolean;
  isTrained: boolean;
}

/** Before `begin` and after `end`, the calls below `begin` do nothing. */
export interface Cache {
  readonly canReplay: boolean;
  readonly hasAsyncHooks: boolean;
  readonly mayRequireModules: boolean;
  readonly isReadOnly: boolean;
  readonly isLoaderKept: boolean;

  /** Saves the loader's own bytecode, if it now holds more functions. */
  keepLoader(): void;
  hasCoverage(): boolean;
  /** Unless they are all, those that the options name are added. */
  setConditions(conditions: string[], areAll: boolean): void;

  begin(entry: string): boolean;
  /** Says whether V8 was told, which it is not for a program that is known to be small. */
  setIsLoading(isLoading: boolean): boolean;
  yieldToProgram(): void;
  refreshFlags(): void;
  miss(reason: "foreign_hooks" | "compile_cache_taken" | "stepped_aside", detail: string): void;

  replayRequire(importer: string, specifier: string): string | null;
  /** An empty path stands for a CommonJS module. */
  replayImport(importer: string, specifier: string): string | null;
  witness(importer: string, specifier: string, isImport: boolean, target: string): void;

  serve(path: string, isModule: boolean): Served | null;
  isCommonJs(path: string): boolean;
  arrive(path: string, text: string, isModule: boolean): Arrived | null;
  /** `true` stands for an ES module. Null if V8 refused the bytecode, which is then forgotten. */
  compile(ticket: number, model: Function, text: string, name: string): Function | true | null;
  /** Takes the bytecode of all that V8 has compiled of this text so far. */
  train(ticket: number, model: Function, text: string, name: string, atOnce: boolean): void;
  countUncached(): undefined;
  /** This and `entrust` say whether there is nothing to learn. */
  decline(path: string): boolean;

  compileCacheParent(): string | null;
  useCompileCache(folder: string): void;
  entrust(path: string, url: string): boolean;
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

export type Boot = OmitThisParameter<typeof import("./boot.cjs").boot>;

/** Compiles the loader. There is no cache if this thread has to run without: the report says why. */
export function load(node: Node, folder: string): [(process: object) => Boot, Cache | null];

/** Keeps the process's descriptors open through `execve`. */
export function keepDescriptors(): void;
