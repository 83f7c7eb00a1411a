// How much of a client's types a proof believes, and how much of that the runtime has to check.
//
// Sound because a property that is left out of a believed type holds arbitrary data, and one that is left out of a
// checked type was never looked at.
import type { DataType, ObjectType, TupleType } from "../../../../runtime/data-type.js";
import type { CallSite } from "../../../../runtime/receipt.js";
import { eachProperty, mentionedGlobals } from "../../../ir/walk.js";
import type { Machine } from "../../machine.js";
import type { Call } from "../../trace.js";

const UNKNOWN: DataType = { kind: "unknown" };
const ANY_ARGUMENTS: TupleType = { kind: "tuple", elements: [], required: 0, rest: UNKNOWN };

const vocabularies = new WeakMap<object, Set<string>>();
const believedTypes = new WeakMap<Set<string>, Map<DataType, DataType>>();

/** The strings in the code that the entry and its claims can reach, but for the keys that only define something. */
function vocabularyOf(m: Machine): Set<string> {
  const { entry } = m.reads;
  if (!entry) return new Set();
  if (vocabularies.has(entry)) return vocabularies.get(entry)!;
  const words = new Set<string>();
  const [pending, seen] = [[entry] as unknown[], new Set<string>()];
  for (const ir of pending) {
    const defining = new Set<unknown>();
    eachProperty(ir, (node, key) => {
      if (key === "key" && "value" in node) defining.add(node.key);
      const isText = key === "value" && node.kind === "literal" && typeof node.value === "string";
      if (isText && !defining.has(node)) words.add(node.value as string);
    });
    for (const id of mentionedGlobals(ir)) if (!seen.has(id)) pending.push((seen.add(id), m.program.global(id).init));
  }
  vocabularies.set(entry, words);
  return words;
}

/** Rebuilds the types directly inside a type. */
function mapType(type: DataType, f: (inner: DataType) => DataType): DataType {
  switch (type.kind) {
    case "union":
      return { ...type, of: type.of.map(f) };
    case "array":
    case "set":
      return { ...type, element: f(type.element) };
    case "map":
      return { ...type, key: f(type.key), value: f(type.value) };
    case "tuple":
      return { ...type, elements: type.elements.map(f), ...(type.rest && { rest: f(type.rest) }) };
    case "object": {
      const properties = type.properties.map((property) => ({ ...property, type: f(property.type) }));
      return { ...type, properties, ...(type.index && { index: f(type.index) }) };
    }
    case "recursive":
      return { ...type, body: f(type.body) };
    default:
      return type;
  }
}

/** The type without the properties that no code names. A vendor's has thousands. */
export function believed<T extends DataType>(m: Machine, type: T): T {
  const words = vocabularyOf(m);
  const prune = (of: DataType): DataType => {
    if (of.kind !== "object") return mapType(of, prune);
    const properties = of.properties.filter(({ name }) => words.has(name));
    // An index signature does not speak for the properties that are declared beside it.
    const index = properties.length === of.properties.length ? of.index : undefined;
    return mapType({ kind: "object", properties, ...(index && { index }) }, prune);
  };
  const known = believedTypes.get(words) ?? new Map<DataType, DataType>();
  believedTypes.set(words, known);
  if (!known.has(type)) known.set(type, prune(type));
  return known.get(type) as T;
}

/** A believed type, without what the evaluation never looked at. */
function looked(m: Machine, type: DataType): DataType {
  const keys = m.reads.ofType.get(type);
  if (type.kind === "instance") return type.methods ? { ...type, methods: [] } : type;
  if (type.kind === "union" || type.kind === "recursive") return mapType(type, (inner) => looked(m, inner));
  if (type.kind !== "object") return mapType(type, (inner) => (keys ? looked(m, inner) : UNCHECKED));
  const properties = type.properties.filter(({ name }) => keys?.has(name) || keys?.has(undefined));
  const undeclared = [...(keys ?? [])]
    .filter((key): key is string => typeof key === "string" && !(key in Object.prototype))
    .filter((key) => !type.properties.some(({ name }) => name === key))
    .sort()
    .map((name): ObjectType["properties"][number] => ({ name, type: type.index ?? UNKNOWN, optional: true }));
  const index = keys?.has(undefined) ? type.index : undefined;
  const read: DataType = { kind: "object", properties: [...properties, ...undeclared], ...(index && { index }) };
  return mapType(read, (inner) => looked(m, inner));
}

const UNCHECKED: DataType = { kind: "opaque", text: "not read" };

/** What the runtime is to check of these calls of one method. Complete only once the claims have been read. */
export function checkedTypes(
  m: Machine,
  calls: readonly Call[],
): { params: TupleType; adopted: { types: CallSite[]; untyped: string[]; outsideRuns?: string } } {
  const sites = calls.map(({ effect: { params, result, async, adopted } }): CallSite => {
    const { gives, hands, updates } = adopted!;
    const handed = hands?.map((each) => (typeof each === "string" ? each : looked(m, each)));
    return { params, result: looked(m, result), async, gives, hands: handed, updates };
  });
  const types = [...new Set(sites.map((site) => JSON.stringify(site)))].map((text) => JSON.parse(text) as CallSite);
  const untyped = [...m.reads.untyped].filter((name) => !(name in Object.prototype) && name !== "toJSON").sort();
  return { params: ANY_ARGUMENTS, adopted: { types, untyped, outsideRuns: calls[0]!.effect.adopted!.outsideRuns } };
}
