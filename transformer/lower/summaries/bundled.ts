// For the build script: summarises the layers that ts-surety itself ships.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { isWithin, writeAtomically } from "../../files.js";
import { useTypeScript } from "../../typescript.js";
import { lowerProgram } from "../index.js";
import { encodeSummary, summaryFile } from "./format.js";

/** Each layer has been built into `outDir`, as ESM and as CommonJS. One summary describes both. */
export function summariseLayers(instance: typeof TS, program: TS.Program, root: string, outDir: string): void {
  useTypeScript(instance);
  const lowered = lowerProgram(program, { root, trusted: () => false, effectFree: () => undefined });
  const built = (file: TS.SourceFile, extension: string): string =>
    path.join(outDir, path.relative(root, file.fileName).replace(/\.ts$/, extension));
  for (const file of program.getSourceFiles()) {
    if (!isWithin(path.join(root, "runtime/layers"), file.fileName)) continue;
    const scripts = [".js", ".cjs"].map((extension) => built(file, extension));
    const summary = lowered.summarise(file, {
      scripts: Object.fromEntries(scripts.map((name) => [name, fs.readFileSync(name, "utf8")])),
      placeOf: (each) => built(each, ".d.cts"),
    });
    for (const extension of [".d.ts", ".d.cts"])
      writeAtomically(summaryFile(built(file, extension)), encodeSummary(summary));
  }
}
