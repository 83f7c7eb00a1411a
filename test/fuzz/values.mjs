// The data that programs are run on. It clusters round the constants that the grammar uses.
import { inspect } from "node:util";

const SMALL = [0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 10, 11, -1];
const FRACTIONS = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 0.1, 0.2, -0.5, -2.5, 2.9999999999999996, 5.000000000000001];
const EDGES = [NaN, NaN, -0, -0, Infinity, -Infinity, 5e-324, 1e308, -1e308, 2 ** 53, 2 ** 31, -100, 100];
const NAMES = ["a", "a", "b", "b", "c", "ab"];
const ODD_NAMES = ["", "A", " a", "a,b", "ba", "a\n", "1", "é", "😀", "constructor", "length", "abcdefgh"];

const number = (d) => d.pick(d.pick([SMALL, SMALL, SMALL, FRACTIONS, EDGES]));
const string = (d) => d.pick(d.chance(0.75) ? NAMES : ODD_NAMES);
const list = (d, item) => d.list(d.pick([0, 1, 1, 2, 2, 3, 3, 4, 6, 13]), () => item(d));
const row = (d) => ({ id: string(d), amount: number(d), ok: d.chance(0.6) });
const box = (d) => ({ value: number(d) });

/** Each parameter that an entry can have: its kind in the grammar, its type, and a value of that type. */
export const PARAMETERS = {
  n: { kind: "num", type: "number", make: number },
  m: { kind: "num", type: "number", make: number },
  s: { kind: "str", type: "string", make: string },
  t: { kind: "str", type: "string", make: string },
  flag: { kind: "bool", type: "boolean", make: (d) => d.chance(0.5) },
  xs: { kind: "nums", type: "number[]", make: (d) => list(d, number) },
  names: { kind: "strs", type: "string[]", make: (d) => list(d, string) },
  items: { kind: "rows", type: "fx.Row[]", make: (d) => list(d, row) },
  left: { kind: "box", type: "fx.Box", make: box },
  right: { kind: "box", type: "fx.Box", make: (d, { left }) => (left && d.chance(0.4) ? left : box(d)) },
  prices: {
    kind: "record",
    type: "Record<string, number>",
    make: (d) => Object.fromEntries(list(d, () => [string(d), number(d)])),
  },
  job: {
    kind: "job",
    type: "fx.Job",
    // Object types are open, so a member may carry another's property.
    make: (d) => ({
      ...(d.chance(0.2) && { amount: number(d) }),
      ...d.pick([
        { kind: "pay", amount: number(d) },
        { kind: "mail", to: string(d) },
        { kind: "skip", box: box(d) },
        { kind: "skip" },
      ]),
    }),
  },
  raw: {
    kind: "unknown",
    type: "unknown",
    make: (d) => d.pick([number(d), number(d), string(d), null, undefined, true, [number(d)], box(d)]),
  },
};

export function inputsFor(parameters, d) {
  const inputs = {};
  for (const name of parameters) inputs[name] = PARAMETERS[name].make(d, inputs);
  return inputs;
}

/** What the effects that return something may return. */
export const RESULTS = {
  "fx.approve": (d) => d.chance(0.7),
  "fx.rows": (d) => d.list(d.pick([0, 1, 2, 3, 3]), () => ({ ...row(d), amount: d.pick([1, 2, 3, 4, 5, 5, 5]) })),
  "fx.credit": number,
  "fx.ledger": (d) => list(d, number),
  "fx.read": (d, low, high) => d.pick([low, high, number(d), number(d)].filter((x) => x >= low && x <= high)),
};

/** What code outside the run may leave in a module's variable. */
export const outsideValue = number;

/** The value that a report's JSON stands for. */
export function fromDatum(datum) {
  if (typeof datum !== "object" || datum === null) return datum;
  if (Array.isArray(datum)) return datum.map(fromDatum);
  switch (datum.$) {
    case "undefined":
      return undefined;
    case "NaN":
    case "Infinity":
    case "-Infinity":
    case "-0":
      return Number(datum.$);
    case "bigint":
      return BigInt(datum.digits);
    case "Set":
      return new Set(fromDatum(datum.items));
    case "Map":
      return new Map(fromDatum(datum.entries));
    case "Date":
      return new Date(fromDatum(datum.time));
    case "object":
      return Object.fromEntries(fromDatum(datum.entries));
    default:
      return Object.fromEntries(fromDatum(Object.entries(datum)));
  }
}

/** A value as source text. */
export function literal(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  return inspect(value, { depth: null, breakLength: Infinity });
}
