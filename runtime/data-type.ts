/**
 * A TypeScript type, reduced to what can be said of plain data. The prover believes these at the
 * boundary of a run, and the runtime checks an effect's arguments against them. JSON-serialisable.
 */
export type DataType =
  /** Any plain data. Also stands for `any`, `never`, `void`, `{}` and type parameters. */
  | { kind: "unknown" }
  | { kind: "undefined" | "null" | "boolean" | "number" | "string" | "bigint" }
  | { kind: "literal"; value: string | number | boolean }
  | { kind: "union"; of: DataType[] }
  | { kind: "array"; element: DataType }
  | TupleType
  | ObjectType
  | { kind: "set"; element: DataType }
  | { kind: "map"; key: DataType; value: DataType }
  /**
   * A built-in class that `structuredClone` keeps, by its global name: Date, RegExp, Error, Uint8Array. Or, with
   * `methods`, a library's class of values in the result of an adopted client, such as a Decimal.
   */
  | { kind: "instance"; name: string; methods?: { name: string; result: DataType }[] }
  /** The type of the one effect that has this name. `global` tells the prover where a trusted layer exports it. */
  | { kind: "effect"; name: string; global?: string }
  /** Not plain data: a function, a promise, a symbol. `text` is the type as written. In an entry's parameters,
   * `global` tells the prover what may be injected there. */
  | { kind: "opaque"; text: string; global?: string }
  /** Binds `id` for the `back` references inside `body`. */
  | { kind: "recursive"; id: number; body: DataType }
  | { kind: "back"; id: number };

/** A tuple, or a parameter list. Elements from index `required` on may be missing. */
export interface TupleType {
  kind: "tuple";
  elements: DataType[];
  required: number;
  rest?: DataType;
}

/** Open: a value may hold more properties, of type `index` where there is one. */
export interface ObjectType {
  kind: "object";
  properties: { name: string; type: DataType; optional: boolean }[];
  index?: DataType;
}
