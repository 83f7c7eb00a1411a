// A library model, lowered: the IR of TypeScript that stands for a package.
import type { Definition } from "../ir/definition.js";
import type { ModuleFacts } from "../ir/module-facts.js";
import type { GlobalId, Span } from "../ir/nodes.js";

export interface Model {
  /** For each pattern of specifiers, a range of versions. */
  modules: Record<string, string>;
  /** The object of its exports. */
  root: GlobalId;
  /** The exports of `root`, and of each module that it exports as a namespace. */
  namespaces: Record<GlobalId, Record<string, GlobalId>>;
  /** If the package has settings: the members that are left out, and cannot change those. */
  harmless?: string[];
  definitions: Definition[];
  facts: ModuleFacts[];
}

/** A model that is loaded once the program imports what it stands for. */
export interface ModelSource extends Pick<Model, "modules"> {
  /** Where a model that is not bundled comes from, and the digest of its IR. */
  own?: { file: string; digest: string };
  /** A copy that the caller may change. */
  load(): Model;
}

/** Starts the ids and the file names of a model that is in use. No real file has such a name. */
export const markOf = (label: string): string => `<${label}>`;

/** The model that a place is in, such as "the model of zod 4.1.0". */
export const modelAt = ({ file }: Span): string | undefined => /^<([^>]+)>/.exec(file)?.[1];

/** The package that a specifier names, and the rest of it. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } | undefined {
  const [, name, subpath = ""] = /^((?:@[^/]+\/)?[^./@#][^/:]*)(\/.*)?$/.exec(specifier) ?? [];
  return name === undefined ? undefined : { name, subpath };
}

/** The package that a name of `@types` describes. */
export function describedName(name: string): string {
  return name.startsWith("@types/") ? name.slice("@types/".length).replace(/^(.+)__/, "@$1/") : name;
}
