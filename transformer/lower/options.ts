import type { ModelSource } from "../models/format.js";

export interface LowerOptions {
  /** The tsconfig's folder, which spans and ids are relative to. */
  root: string;
  trusted(fileName: string): boolean;
  /** The entry of the `effectFree` option that matches the file, if one does. */
  effectFree(fileName: string): string | undefined;
  /** The entries of the `pure` option. `effectFree` matches them too. */
  pure?: readonly string[];
  /** The first that fits an import stands for it. */
  models?: readonly ModelSource[];
  /** Lowers whatever `intrinsics.d.ts` declares to an `intrinsic`. For the evaluator's prelude and library models. */
  intrinsics?: boolean;
}
