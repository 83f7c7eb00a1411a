export interface LowerOptions {
  /** The tsconfig's folder, which spans and ids are relative to. */
  root: string;
  trusted(fileName: string): boolean;
  /** The entry of the `effectFree` option that matches the file, if one does. */
  effectFree(fileName: string): string | undefined;
  /** Lowers whatever `intrinsics.d.ts` declares to an `intrinsic`. For the evaluator's prelude only. */
  intrinsics?: boolean;
}
