// TypeScript's builder (`--incremental`, `-b`, `--watch`) re-emits a file when its version, a hash of its text,
// changes. Our output also depends on the bodies of other files, so we mix what we add to a file into its version.
// The builder then does the rest: it remembers pending emits across `--noEmit` and failed builds.
import type * as TS from "typescript";
import { sha256 } from "../files.js";

type Versioned = TS.SourceFile & { version?: string };

/** A watching builder hands the same file object to one program after another. */
const textVersions = new WeakMap<TS.SourceFile, string>();

/** `additions` has the text that we add to each file's output. */
export function reviseVersions(files: Versioned[], additions: Map<TS.SourceFile, string>): void {
  for (const file of files) {
    const version = textVersions.get(file) ?? file.version;
    // Other hosts count edits instead of hashing, and compare the count with their own.
    if (!version || !/^[0-9a-f]{64}$/.test(version)) continue;
    textVersions.set(file, version);
    file.version = additions.has(file) ? sha256(version + additions.get(file)) : version;
  }
}
