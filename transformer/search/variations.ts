// Data for a source to return, and other data of the same type. They are only guesses: each is replayed.
import type { DataType } from "../../runtime/data-type.js";

const MAX_DEPTH = 4;
/** A character that is still there when a text has been cut short, or its case changed. */
const RARE = "¤";

/** What each kind of value in the source is changed to. `sign` is then in whatever is copied from it. */
export interface Change {
  readonly text?: string;
  readonly number?: number;
  readonly negates?: boolean;
  readonly empties?: boolean;
  readonly sign?: string;
}

export const FIRST: Change = { text: "secret-1" };
export const COPIES: readonly Change[] = [
  { text: "secret-2", sign: "secret-2" },
  { text: RARE.repeat(8), sign: RARE },
];

/** `words` are those that the code may look for. */
export const decisions = (words: readonly string[]): Change[] => [
  { negates: true },
  { empties: true },
  { number: 0 },
  { number: 1000 },
  ...["", ...words].map((text) => ({ text })),
];

const memberOf = ({ of }: DataType & { kind: "union" }): DataType =>
  of.find(({ kind }) => kind !== "undefined" && kind !== "null") ?? of[0]!;

/** Plain data of the type, with nothing left out. */
export function sampleOf(type: DataType, fields: readonly string[] = [], depth = 0): unknown {
  const inner = (of: DataType): unknown => sampleOf(of, fields, depth + 1);
  switch (type.kind) {
    case "string":
    case "unknown":
      return "a";
    case "number":
      return 1;
    case "boolean":
      return true;
    case "literal":
      return type.value;
    case "union":
      return inner(memberOf(type));
    case "array":
      return depth > MAX_DEPTH ? [] : [inner(type.element)];
    case "tuple":
      return type.elements.map(inner);
    case "object": {
      const named = type.index ? fields.map((name) => ({ name, type: type.index! })) : [];
      return Object.fromEntries([...named, ...type.properties].map(({ name, type: of }) => [name, inner(of)]));
    }
    default:
      return type.kind === "null" ? null : undefined;
  }
}

/** A sample of the type, changed as far as its type allows: all of it, or with `fields` just the properties of those names. */
export function changed(
  value: unknown,
  type: DataType | undefined,
  change: Change,
  fields?: readonly string[],
): unknown {
  if (type?.kind === "union") return changed(value, memberOf(type), change, fields);
  if (type?.kind === "array" && Array.isArray(value))
    return change.empties && !fields ? [] : value.map((each) => changed(each, type.element, change, fields));
  if (type?.kind === "tuple" && Array.isArray(value))
    return value.map((each, i) => changed(each, type.elements[i] ?? type.rest, change, fields));
  if (type?.kind === "object" && value && Object.getPrototypeOf(value) === Object.prototype) {
    const typeOf = (key: string): DataType | undefined =>
      type.properties.find(({ name }) => name === key)?.type ?? type.index;
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [
        key,
        changed(each, typeOf(key), change, fields?.includes(key) ? undefined : fields),
      ]),
    );
  }
  if (fields || (type?.kind !== typeof value && type?.kind !== "unknown")) return value;
  if (typeof value === "string") return change.text ?? value;
  if (typeof value === "number") return change.number ?? value;
  return typeof value === "boolean" && change.negates ? !value : value;
}
