/** The addon's class, from `addon/src/transforms.rs`. Keys are 64 hexadecimal digits. */
export declare class Transforms {
  /** Opens those of the project that `folder` lies in. */
  constructor(packageFolder: string, folder: string);
  /** The project's root, or `null` if nothing can be shared. */
  root(): string | null;
  /** The hash of the project's lockfile. */
  lockfile(): string | null;
  /** Brings what a list names into the store, once for each `run`. False if the server has failed. */
  fetch(list: string, run: string): boolean;
  /** Why nothing that is made from the file at this real path may leave the machine. */
  obstacle(path: string): string | null;
  get(key: string): string | null;
  /** Stores an artifact, which is published only with one that needs it. */
  keep(key: string, content: string): void;
  share(listing: Listing, content: string): void;
  noteUse(listing: Listing): void;
  countServed(file: string, ms: number): void;
  countMade(): void;
  miss(reason: string, detail: string): void;
  finish(publishes: boolean): void;
}

export interface Listing {
  list: string;
  key: string;
  file: string;
  /** The key of its trace. */
  needs: string;
}

/** What follows `preheat/jest` in jest's configuration. */
export interface Settings {
  transformer: string;
  options?: object;
}

/** What jest passes with each file. */
export interface TransformOptions {
  cacheFS: Map<string, string>;
  config: {
    rootDir: string;
    cache: boolean;
    globals?: Record<string, any>;
    setupFiles: string[];
    setupFilesAfterEnv: string[];
  };
  configString: string;
  instrument: boolean;
  supportsDynamicImport: boolean;
  supportsExportNamespaceFrom: boolean;
  supportsStaticESM: boolean;
  supportsTopLevelAwait: boolean;
  transformerConfig: unknown;
}

export interface Result {
  code: string;
  map?: unknown;
}

type Method<T> = (source: string, file: string, options: TransformOptions) => T;

export interface Transformer {
  canInstrument?: boolean;
  getCacheKey?: Method<string>;
  getCacheKeyAsync?: Method<string | Promise<string>>;
  process: Method<Result>;
  processAsync?: Method<Result | Promise<Result>>;
}

/** One file to transform. */
export interface Job {
  source: string;
  file: string;
  options: TransformOptions;
  isAsync: boolean;
}

/** What jest is to get for a job: the key for its own cache, and the result if that has none. */
export interface Answer {
  key: string;
  canInstrument: boolean;
  take(): Result;
}

export type Kind = "content" | "type" | "entries" | "link" | "module" | "resolution" | "variable";
/** A question about a checkout, and its answer. Neither names the checkout's own path. */
export type Fact = [kind: Kind, subject: string, answer: string | null];
export type Printed = [stream: "stdout" | "stderr", text: string][];

/** A result without the file's path. */
export interface Packed {
  result: Result;
  /** The source map that was at the end of the code, in which `null` stands for that path. */
  inlineMap?: { file?: string | null; sources?: (string | null)[] };
}

/** One transform, as it is stored. */
export interface Artifact extends Packed {
  canInstrument: boolean;
  printed: Printed;
  /** How long it took to make. */
  ms: number;
  /** It rests on the first `facts` facts of this trace. */
  trace: string;
  facts: number;
  /** Under ts-jest, a hash of all that the compiler's answer for this file depends on. */
  types?: string;
}
