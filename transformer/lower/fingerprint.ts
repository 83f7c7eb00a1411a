// A digest of all that lowering and the index can see. Two programs with one fingerprint have the same globals.
import path from "node:path";
import type * as TS from "typescript";
import { sha256 } from "../files.js";
import { resolvedImports } from "../internals.js";
import { ts } from "../typescript.js";
import type { Project } from "./project.js";
import type { Libraries } from "./summaries/libraries.js";

/** A host that stays alive hands the same file to one program after another. */
const textDigests = new WeakMap<TS.SourceFile, { text: string; digest: string }>();

export function fingerprintOf({ program, files, options, models, resolution }: Project, libraries: Libraries): string {
  const describe = (file: TS.SourceFile): unknown[] => [
    file.fileName,
    textDigest(file),
    // These come from package.json files, links and the plugin's options, which are not part of the program.
    file.impliedNodeFormat,
    resolvedImports(program, file),
    files.key(file),
    files.role(file),
    options.trusted(file.fileName),
    options.effectFree(file.fileName),
    options.decorators?.(file.fileName),
  ];
  const built = libraries.all().map(({ declarationFile }) => options.effectFree(declarationFile));
  // `surety check` has neither of these two, and should share what a build has stored.
  const compilerOptions = { ...program.getCompilerOptions(), plugins: undefined, project: undefined };
  const sources = program.getSourceFiles().map(describe);
  const importers = [
    ...program.getSourceFiles().flatMap((file) => (file.isDeclarationFile ? [] : file.fileName)),
    ...libraries.all().map(({ declarationFile }) => declarationFile),
  ];
  const folders = new Set(importers.map((file) => files.packageOf(file)?.folder ?? path.dirname(file)));
  const packages = [libraries.describe(), built, models.describe([...folders]), options.pure, options.unreadPlaces];
  return sha256(JSON.stringify([ts.version, options.root, compilerOptions, sources, packages, resolution.describe()]));
}

function textDigest(file: TS.SourceFile): string {
  const { text } = file;
  // UTF-8 would give every lone surrogate the same bytes.
  if (textDigests.get(file)?.text !== text)
    textDigests.set(file, { text, digest: sha256(Buffer.from(text, "utf16le")) });
  return textDigests.get(file)!.digest;
}
