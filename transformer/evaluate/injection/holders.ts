// Two injected objects of one class, or two closures of one function, share their code and not their state. So each
// is a holder with its own copy of the globals that stand for that state, under an id that ends in the holder's key.
//
// Sound because nothing is assumed of how two copies relate: they may be one, and a write to any forgets them all.
import type { Door, Occupant, Places } from "../../../runtime/receipt.js";
import type { GlobalId } from "../../ir/nodes.js";
import type { Global, Mark, Program, Visible } from "../../ir/program.js";
import { eachProperty, isGlobalId } from "../../ir/walk.js";
import type { Address, Value } from "../values/types.js";

/** No id of the front end holds one. */
const SEPARATOR = "\n";

export const ENTRY = "";

export interface Holder {
  /** What the door is to check of it. */
  readonly occupant: Pick<Occupant, "places" | "isExact" | "keys" | "writes">;
  /** For the entry or a function: the variables that the door can read. An object has those of `outer`. */
  readonly sees?: Visible;
  readonly outer?: string;
  readonly marks: readonly Mark[];
  value?: Value;
}

/** What one pass over an entry has taken to be injected. */
export class Injected {
  readonly holders = new Map<string, Holder>();
  /** The key of the holder that each injected object is. */
  readonly objects = new Map<Address, string>();
  readonly values = new Map<GlobalId, Value>();
  /** Which candidate is in each place, and its name, for a counterexample. */
  readonly choices = new Map<string, { name: string; position: Value; candidates: string[] }>();
  /** The effects that were passed in, by name. */
  readonly effects = new Map<string, Value>();
  readonly constants: Places = {};
  readonly arguments: Places = {};
  /** The classes that libraries hold, and the constants and methods that were read. */
  readonly marks = new Map<string, Mark>();
  readonly classes = new Set<string>();
  readonly members = new Set<string>();
  everyMember: Door["everyMember"];

  /** The global that `id` names, which may be a holder's copy. */
  resolve(program: Program, id: GlobalId): Global {
    const cut = id.indexOf(SEPARATOR);
    const template = program.global(cut < 0 ? id : id.slice(0, cut));
    let holder = cut < 0 || !template.perHolder ? ENTRY : id.slice(cut + 1);
    const isThis = template.place?.step?.kind === "variable" && template.name === "this";
    // What a local class mentions is in the scope around its instance.
    if (template.perHolder === "variable" && !isThis) holder = this.holders.get(holder)?.outer ?? holder;
    return holder === ENTRY ? template : copyOf(template, holder);
  }
}

export const heldId = (id: GlobalId, holder: string): GlobalId => id + SEPARATOR + holder;

/** The global that `id` may be a copy of. */
export const templateOf = (id: GlobalId): GlobalId => id.split(SEPARATOR, 1)[0]!;

export const keyOfHolder = (place: GlobalId, position: number): string => `${place}${SEPARATOR}${position}`;

/** How many times the field or variable that `id` is a copy of lies on the way to it. */
export function repeatsIn(id: GlobalId): number {
  const [template, ...way] = id.split(SEPARATOR);
  return way.filter((each) => each === template).length;
}

/** The same in every pass, since refinements name code by its nodes. */
const copies = new WeakMap<object, Map<string, unknown>>();

function remembered<T extends object>(original: T, holder: string, copy: () => T): T {
  if (!copies.has(original)) copies.set(original, new Map());
  const known = copies.get(original)!;
  if (!known.has(holder)) known.set(holder, copy());
  return known.get(holder) as T;
}

/** `ir`, with each global that it mentions taken as the holder's. */
export function heldBy<T extends object>(ir: T, holder: string): T {
  return remembered(ir, holder, () => {
    const copy = JSON.parse(JSON.stringify(ir)) as T;
    eachProperty(copy, (node, key) => {
      if (isGlobalId(node, key) && key !== "policies" && node.kind !== "effect") node[key] += SEPARATOR + holder;
    });
    return copy;
  });
}

function copyOf(template: Global, holder: string): Global {
  return remembered(template, holder, () => ({
    ...template,
    id: heldId(template.id, holder),
    holder,
    init: template.init && heldBy(template.init, holder),
  }));
}
