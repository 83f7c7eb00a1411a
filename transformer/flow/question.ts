// What the flow pass is asked.
import { type DataType, UNKNOWN } from "../../runtime/data-type.js";
import type { Fn, LocalId, Span } from "../ir/nodes.js";
import { type Cell, Obj, type Thing } from "./cells.js";

/** An effect as the pass knows it: by where it is declared, and by its name if that is written out. */
export interface Named {
  readonly name?: string;
  readonly span: Span;
}

/** A layer's function or constant. What is neither is left out. */
export type Code =
  | { readonly fn: Fn; readonly captures: readonly (readonly [LocalId, Code | undefined])[] }
  | { readonly value: string | number | boolean | null | undefined };

export interface Selector {
  /** Whether it may be about this effect. */
  matches(effect: Named): boolean;
  /** Whether it may select a call with arguments of these types. */
  maySelect(args: readonly DataType[]): boolean;
  readonly stages: readonly { readonly op: "where" | "map" | "flatMap"; readonly code: Code | undefined }[];
}

export interface Question {
  readonly isIndependence: boolean;
  readonly source: readonly Selector[];
  readonly sink: readonly Selector[] | "logged" | "returned";
  readonly fields?: readonly string[];
  readonly through: readonly ((effect: Named) => boolean)[];
  /** Whether it is a scope that does nothing with its callback's result but give it back. */
  isTransaction(effect: Named): boolean;
}

const MAX_DEPTH = 3;

/** A type of all that the cell holds, as far as its constants show. */
export function typeOf({ things }: Cell, depth = 0): DataType {
  const typeOfThing = (thing: Thing): DataType => {
    if (thing.kind === "string") return { kind: "string" };
    if (thing.kind === "literal" && (thing.value ?? null) !== null) return { kind: "literal", value: thing.value! };
    const isPlain = thing instanceof Obj && thing.kind === "record" && depth < MAX_DEPTH && !thing.fill;
    if (!isPlain || thing.loose.things.size > 0 || thing.rests.things.size > 0) return UNKNOWN;
    const properties = [...thing.declares].map((name) => ({
      name,
      type: typeOf(thing.member(name), depth + 1),
      optional: false,
    }));
    return { kind: "object", properties };
  };
  const of = [...things].map(typeOfThing);
  return of.length === 0 || of.includes(UNKNOWN) ? UNKNOWN : of.length === 1 ? of[0]! : { kind: "union", of };
}
