/**
 * A TypeScript type, reduced to what can be said of plain data. The prover believes these at the
 * boundary of a run, and the runtime checks values against them there. JSON-serialisable.
 */
export type DataType =
  /** Any plain data. Also stands for `any`, `never`, `void`, `{}` and type parameters. */
  | { kind: "unknown"; read?: Reading }
  | { kind: "undefined" | "null" | "boolean" | "number" | "string" | "bigint" }
  | { kind: "literal"; value: string | number | boolean }
  | { kind: "union"; of: DataType[] }
  | { kind: "array"; element: DataType; read?: Reading }
  | TupleType
  | ObjectType
  | { kind: "set"; element: DataType; read?: Reading }
  | { kind: "map"; key: DataType; value: DataType; read?: Reading }
  /**
   * A built-in class that `structuredClone` keeps, by its global name: Date, RegExp, Error, Uint8Array. Or, with
   * `methods`, a library's class of values in the result of an adopted client, such as a Decimal. With `isBuffer`,
   * the Uint8Array is declared a Buffer.
   */
  | { kind: "instance"; name: string; isBuffer?: true; methods?: { name: string; result: DataType }[]; read?: Reading }
  /** The type of the one effect that has this name. `global` tells the prover where a trusted layer exports it. */
  | { kind: "effect"; name: string; global?: string }
  /** Not plain data: a function, a promise, a symbol. `text` is the type as written. In an entry's parameters,
   * `global` tells the prover what may be injected there, which with `isGetter` is the getter of a class. */
  | { kind: "opaque"; text: string; global?: string; isGetter?: true }
  /** Binds `id` for the `back` references inside `body`. */
  | { kind: "recursive"; id: number; body: DataType }
  | { kind: "back"; id: number };

/** A tuple, or a parameter list. Elements from index `required` on may be missing. */
export interface TupleType {
  kind: "tuple";
  elements: DataType[];
  required: number;
  rest?: DataType;
  read?: Reading;
}

/** Open: a value may hold more properties, of type `index` where there is one. */
export interface ObjectType {
  kind: "object";
  properties: { name: string; type: DataType; optional: boolean }[];
  index?: DataType;
  /** Its name, if it is the type of a library's object, such as a request. That may have getters. */
  library?: string;
  /** In a receipt: the proof allowed for errors, which do not list all that they have. */
  isOfErrors?: true;
  read?: Reading;
}

/**
 * In a receipt: how a proof looked into the values of a type, besides by the properties that are left in it. Without
 * one, only a value's kind is checked; but `unknown` and instances share one, which is kept beside the types.
 */
export interface Reading {
  names?: string[];
  /** The names that it took for built-in methods, or for no method at all. `@@iterator` is `Symbol.iterator`. */
  methods?: string[];
  /** It listed the object's own properties, or used a computed key, which finds inherited ones too. */
  keys?: "own" | "any";
  /** It went through them with `for...in`, and took those for its own. */
  enumerated?: true;
  /** It looked at the elements of an array. */
  items?: true;
  /** It may have called the value, so that must be no function. */
  called?: true;
  /** It may also have used `new` on it. */
  constructed?: true;
  /** It wrote to it. */
  written?: true;
  /** It did so under names that it did not know, so it must have no setter. */
  assigned?: true;
  /** It deleted a property, and took that to be gone. */
  deleted?: true;
  /** It took its properties to stay while it changed a built-in's object, so it must be none of those. */
  steady?: true;
  whole?: Whole;
}

/**
 * A look to any depth: by `structuredClone`; by a built-in that also calls `toString` and `toJSON`; or by a library's
 * function, which may besides read what an object inherits, and loop over it.
 */
export type Whole = (typeof WHOLES)[number];

/** Each covers those after it. */
export const WHOLES = ["searched", "converted", "copied"] as const;

export const UNKNOWN: DataType = { kind: "unknown" };
export const ANY_ARGUMENTS: TupleType = { kind: "tuple", elements: [], required: 0, rest: UNKNOWN };

/** What an error has, but does not list. */
export const ERROR_MEMBERS: readonly string[] = ["name", "message", "stack", "cause", "errors"];

export const isCode = ({ kind }: DataType): boolean => kind === "opaque" || kind === "effect";

const flattened = new WeakMap<DataType, DataType[]>();

/** The members of a union, or else the type itself. */
export function membersOf(type: DataType): DataType[] {
  if (type.kind !== "union") return [type];
  if (!flattened.has(type)) flattened.set(type, type.of.flatMap(membersOf));
  return flattened.get(type)!;
}

export const mayBeCode = (type: DataType): boolean => membersOf(type).some(isCode);
