// The parts of `node:module` that the loader uses and Node's published types leave out.

import type NodeModule from "node:module";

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

  // Older releases lack these.
  register?: typeof NodeModule.register;
  registerHooks?: typeof NodeModule.registerHooks;
  constants: typeof NodeModule.constants;
  enableCompileCache(options?: unknown): { status: number; directory?: string; message?: string };
  getCompileCacheDir(): string | undefined;
  flushCompileCache(): void;
}
