import type { ModelSource } from "../models/format.js";

export interface LowerOptions {
  /** The tsconfig's folder, which spans and ids are relative to. */
  root: string;
  trusted(fileName: string): boolean;
  /** The entry of the `effectFree` option that matches the file, if one does. */
  effectFree(fileName: string): string | undefined;
  /** The folders that `effectFree` stands for, since a package may have no file in the program. */
  unreadPlaces?: unknown;
  /** The entries of the `pure` option. `effectFree` matches them too. */
  pure?: readonly string[];
  /** The first that fits an import stands for it. */
  models?: readonly ModelSource[];
  /** Runs open through the door, which checks what is injected. Without it, nothing is taken to be. */
  hasDoor?: boolean;
  /** Whether the decorators that a file declares only record metadata, by the `decorators` option. */
  decorators?(fileName: string): boolean;
  /** Lowers whatever `intrinsics.d.ts` declares to an `intrinsic`. For the evaluator's prelude and library models. */
  intrinsics?: boolean;
}
