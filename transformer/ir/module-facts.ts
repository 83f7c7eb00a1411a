// What the whole-program index knows of one file. It is JSON and holds no conclusions, so a package
// can ship it, and the project that uses the package can draw its own.
import type { Expr, GlobalId } from "./nodes.js";

export interface ModuleFacts {
  /** The global that is the object of the file's exports. */
  module: GlobalId;
  globals: { id: GlobalId; init?: Expr; isClass?: boolean }[];
  /** What the file runs besides initialisers. Each has local ids of its own. */
  statements: Expr[];
  /** Objects whose properties are other globals: the file's exports, and its namespaces. */
  namespaces: { id: GlobalId; members: { name: string; id: GlobalId }[] }[];
  /** For a model whose package other members may reconfigure: those that it lists, or knows to be harmless. */
  accountsFor?: { model: string; members: string[] };
}

/** The stand-in for code that the index cannot follow. It may do anything with its arguments. */
export const UNSEEN = "@unseen";

/** The stand-in for a module that is chosen at run time. */
export const ANY_MODULE = "@anyModule";
