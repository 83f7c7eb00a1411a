// Looks through the files that a package loads for a sign that it can act. A guess, for review.
import fs from "node:fs";
import { isBuiltin } from "node:module";
import type * as TS from "typescript";
import { ts } from "../typescript.js";
import { ACTING_MODULES, nodeModuleOf } from "./uses.js";

const FETCHES = /(?<![\w.$])(?:globalThis\.)?fetch\(/;
const LOADS_NATIVE_CODE = /\.node$|^(bindings|node-gyp-build|(@mapbox\/)?node-pre-gyp)$/;
const MAX_FILES = 3000;

/** The script that `from` gets by `specifier`. */
function scriptOf(specifier: string, from: string): string | undefined {
  const options: TS.CompilerOptions = {
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    customConditions: ["node", "require"],
    allowJs: true,
    noDtsResolution: true,
  };
  return ts.resolveModuleName(specifier, from, options, ts.sys).resolvedModule?.resolvedFileName;
}

/** A clause that says what was found. Nothing if the package seems only to compute. */
export function signOfActing(specifier: string, importer: string): string | undefined {
  const start = scriptOf(specifier, importer);
  if (!start) return "its code was not found";
  const files = new Set([start]);
  for (const file of files) {
    const place = file.split("/node_modules/").at(-1)!;
    const text = fs.readFileSync(file, "utf8");
    for (const { fileName: loaded } of ts.preProcessFile(text, true, true).importedFiles) {
      if (LOADS_NATIVE_CODE.test(loaded)) return `${place} loads native code`;
      if (isBuiltin(loaded) && nodeModuleOf(loaded) in ACTING_MODULES) return `${place} loads ${loaded}`;
      const next = isBuiltin(loaded) ? undefined : scriptOf(loaded, file);
      if (next) files.add(next);
    }
    if (FETCHES.test(text)) return `${place} calls fetch`;
    if (files.size > MAX_FILES) return `it loads more than ${MAX_FILES} files`;
  }
  return undefined;
}
