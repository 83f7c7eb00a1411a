// A project's JavaScript, held in memory, and how Node's loaders find their way in it.
import path from "node:path";

export interface Script {
  code: string;
  isCommonJs: boolean;
  /** The source that each of its imports led to in the proofs. */
  imports: Map<string, string>;
}

/** By the real path of the source. */
export type Scripts = Map<string, Script>;

export function sourceFor(scripts: Scripts, importer: string, specifier: string): string | undefined {
  const proved = scripts.get(importer)?.imports.get(specifier);
  if (proved || !specifier.startsWith(".")) return proved;
  // A computed import, or one from a script that is no part of the project.
  const source = path.resolve(path.dirname(importer), specifier).replace(/\.([cm]?)js$/, ".$1ts");
  return scripts.has(source) ? source : undefined;
}

/** Nothing if the file is Node's to load. */
export function scriptFor(scripts: Scripts, file: string): Script | undefined {
  const script = scripts.get(file);
  if (script || !/\.([cm]?ts|tsx)$/.test(file)) return script;
  throw new Error(`${file} is no part of the project that was proved. Add it to the tsconfig's "include".`);
}
