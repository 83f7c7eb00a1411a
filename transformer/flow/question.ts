// What the flow pass is asked.
import { type DataType, UNKNOWN } from "../../runtime/data-type.js";
import type { Fn, LocalId, Span } from "../ir/nodes.js";
import type { Entry } from "../ir/program.js";
import { type Cell, Obj, type Thing } from "./cells.js";
import { isText } from "./objects.js";

export type Runner = Pick<Entry, "callee" | "receiver" | "params" | "span">;

/** An effect as the pass knows it: by where it is declared, and by its name if that is written out. */
export interface Named {
  readonly name?: string;
  readonly span: Span;
}

/** A layer's function or constant. What is neither is left out. */
export type Code =
  | { readonly fn: Fn; readonly captures: readonly (readonly [LocalId, Code | undefined])[] }
  | { readonly value: string | number | boolean | null | undefined };

/** A type, whose strings may be known to start alike. */
export type Known = DataType & { prefix?: string };

export interface Selector {
  /** Whether it may be about this effect. */
  matches(effect: Named): boolean;
  /** Whether it may select a call with arguments of these types. */
  maySelect(args: readonly Known[]): boolean;
  readonly stages: readonly { readonly op: "where" | "map" | "flatMap"; readonly code: Code | undefined }[];
}

export interface Question {
  /** The same for questions that are alike in all else. There is none if that cannot be told. */
  key(): string | undefined;
  readonly isIndependence: boolean;
  readonly source: readonly Selector[];
  readonly sink: readonly Selector[] | "logged" | "returned";
  readonly fields?: readonly string[];
  readonly through: readonly ((effect: Named) => boolean)[];
  /** Whether it is a scope that does nothing with its callback's result but give it back. */
  isTransaction(effect: Named): boolean;
}

const MAX_DEPTH = 3;

interface Start {
  readonly text: string;
  /** Nothing follows it. */
  readonly isWhole: boolean;
}

const ANY_START: Start = { text: "", isWhole: false };

function common(a: Start, b: Start): Start {
  let length = 0;
  while (length < a.text.length && a.text[length] === b.text[length]) length++;
  return { text: a.text.slice(0, length), isWhole: a.isWhole && b.isWhole && a.text === b.text };
}

/** What all that the cell holds starts with, as a string. One that is made of itself may start with anything. */
function startOf(cell: Cell, known = new Map<Cell, Start>()): Start {
  if (known.has(cell)) return known.get(cell)!;
  known.set(cell, ANY_START);
  const followed = (start: Start, part: Cell): Start => {
    const next = start.isWhole ? startOf(part, known) : ANY_START;
    return { ...next, text: start.text + next.text };
  };
  const startOfThing = (thing: Thing): Start => {
    if (thing.kind === "literal") return { text: String(thing.value), isWhole: true };
    return thing.kind === "string" && thing.parts
      ? thing.parts.reduce(followed, { text: "", isWhole: true })
      : ANY_START;
  };
  if (cell.things.size > 0) known.set(cell, [...cell.things].map(startOfThing).reduce(common));
  return known.get(cell)!;
}

/** A type of all that the cell holds, as far as its constants show. */
export function typeOf(cell: Cell, depth = 0): Known {
  const things = [...cell.things];
  if (things.every(isText) && things.some(({ kind }) => kind === "string")) {
    const { text, isWhole } = startOf(cell);
    return isWhole ? { kind: "literal", value: text } : { kind: "string", prefix: text };
  }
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
  const of = things.map(typeOfThing);
  return of.length === 0 || of.includes(UNKNOWN) ? UNKNOWN : of.length === 1 ? of[0]! : { kind: "union", of };
}
