import type * as TS from "typescript";
import type { GlobalId } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";

export interface LowerOptions {
  /** The tsconfig's folder, which spans and ids are relative to. */
  root: string;
  trusted(fileName: string): boolean;
  /** The entry of the `effectFree` option that matches the file, if one does. */
  effectFree(fileName: string): string | undefined;
  /** Lowers whatever `intrinsics.d.ts` declares to an `intrinsic`. For the evaluator's prelude only. */
  intrinsics?: boolean;
}

export interface FoundEntry {
  entry: Entry;
  sourceFile: TS.SourceFile;
  /** The `guaranteed(...)` call, or the `guarantee(...)` decorator calls. */
  calls: TS.CallExpression[];
}

export interface Lowered {
  program: Program;
  entries: FoundEntry[];
  /** A file's exports. */
  globalsOf(sourceFile: TS.SourceFile): Map<string, GlobalId>;
}

export function lowerProgram(_program: TS.Program, _options: LowerOptions): Lowered {
  throw new Error("The front end is not available in this build.");
}
