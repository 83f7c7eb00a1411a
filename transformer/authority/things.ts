// The values that matter to authority, and the cells that they flow through. A cell only ever gains things.
import { Growing } from "../cells.js";
import type { GlobalId, Span } from "../ir/nodes.js";

/** A property's name, or nothing for any but a private one. Private names and symbols have a prefix. */
export type Key = string | undefined;
export const [PRIVATE, SYMBOL] = ["\0#", "\0@"];

/** Where something is done. Only what is done in a run can be an obstacle. */
export type Site = { span: Span; inRun: boolean };

/** One reading of a function's body: there is one for runs, and one for loading. */
export type Activation = { params: Cell[]; rest: Cell; self: Cell; result: Cell };

/** All the objects that one place in the code makes. A `collection` is any that built-ins make or fill. */
export class Holder {
  readonly members = new Map<string, Cell>();
  /** What is stored under a computed key, or as an element; and that with every member that is not private. */
  readonly loose = new Cell();
  readonly all = this.loose.pipe(new Cell());
  readonly parents = new Cell();
  /** For a function: reads its body, if that has not been done. */
  activate?: (site: Site) => Activation;
  /** For a class or its prototype: the members that hide those of its parents. */
  declares?: Set<Key>;
  /** It stands for the variables of trusted layers. */
  isSetting?: boolean;

  constructor(readonly kind: "object" | "collection" | "function") {}

  member(key: Key): Cell {
    if (key === undefined) return this.loose;
    if (this.members.has(key)) return this.members.get(key)!;
    const cell = new Cell();
    if (!key.startsWith(PRIVATE)) cell.pipe(this.all);
    return this.members.set(key, cell).get(key)!;
  }
}

export type Thing =
  | Holder
  /** `name` is a path from a global or a module. A `method` is one of some built-in prototype, by its name if known. */
  | { kind: "builtin" | "method"; name?: string }
  | { kind: "ambient"; construct: string; instead: string }
  /** `compiler` may be the `Function` constructor, and `compiled` what that makes. */
  | { kind: "unread" | "effect" | "guaranteed" | "compiler" | "compiled" }
  /** What an effect throws, or the part of it that was found under `name`. */
  | { kind: "thrown"; name?: string }
  /** These stand only in a property. */
  | { kind: "getter" | "setter"; code: Cell }
  | { kind: "field"; global: GlobalId };

export class Cell extends Growing<Thing> {
  pipe(into: Cell, test: (thing: Thing) => boolean = () => true): Cell {
    this.watch((thing) => test(thing) && into.add(thing), into);
    return into;
  }
}

export const union = (...cells: Cell[]): Cell => cells.reduce((into, each) => each.pipe(into), new Cell());
