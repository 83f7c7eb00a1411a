// TypeScript's builder (`--incremental`, `-b`, `--watch`) re-emits a file when its version, a hash of its text,
// changes. Our output also depends on the bodies of other files, so we mix what we add to a file into its version.
// The builder then does the rest: it remembers pending emits across `--noEmit` and failed builds.
import type * as TS from "typescript";
import { keyId } from "../attest/keys.js";
import { insertionsFor } from "../emit/additions.js";
import { sha256 } from "../files.js";
import { emittedSources } from "../internals.js";
import { ts } from "../typescript.js";
import type { Build } from "./build.js";

type Versioned = TS.SourceFile & { version?: string };

/** A watching builder hands the same file object to one program after another. */
const textVersions = new WeakMap<TS.SourceFile, string>();

/** A builder checks only the files that an edit affects. */
export function hasBuilder(program: TS.Program): boolean {
  return program.getSourceFiles().some((file: Versioned) => file.version !== undefined);
}

/** Whether every file is going to be checked: there is no builder, or it has no earlier build to go by. */
export function checksAll(program: TS.Program): boolean {
  if (!hasBuilder(program)) return true;
  const notes = ts.getTsBuildInfoEmitOutputFilePath(program.getCompilerOptions());
  return !(notes && ts.sys.fileExists(notes)) && !program.getSourceFiles().some((file) => textVersions.has(file));
}

/** `repairs` grows when an output is not as the last build left it. */
export function reviseVersions(program: TS.Program, build: Build, repairs: number): void {
  const { additions: inSources, stamps, predicate, key } = build;
  const files: Versioned[] = emittedSources(program);
  const additions = new Map(stamps);
  const add = (file: TS.SourceFile, text: string): unknown => additions.set(file, (additions.get(file) ?? "") + text);
  for (const [file, each] of inSources) add(file, JSON.stringify(insertionsFor(file, each, true)));
  // The attestation belongs to no file, and is rewritten, with every output checked, whenever one is.
  if (files[0]) add(files[0], JSON.stringify([predicate?.dependencies, key && keyId(key), repairs]));

  for (const file of files) {
    const version = textVersions.get(file) ?? file.version;
    // Other hosts count edits instead of hashing, and compare the count with their own.
    if (!version || !/^[0-9a-f]{64}$/.test(version)) continue;
    textVersions.set(file, version);
    file.version = additions.has(file) ? sha256(version + additions.get(file)) : version;
  }
}
