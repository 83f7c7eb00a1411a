// Cuts a type down to what an evaluation looked at, which is what the runtime checks (runtime/fit.ts).
//
// Sound because a part that is left out was never looked at, so no term of the proof stands for it.
import { type DataType, isCode, type ObjectType, type Reading, UNKNOWN } from "../../../runtime/data-type.js";
import type { Receipt, Result } from "../../../runtime/receipt.js";
import { eachProperty } from "../../ir/walk.js";
import { LOOKS, type Looks } from "../data/reads.js";
import { isBuiltinMethod } from "../language/instance-members.js";
import { type Machine, REGIONS } from "../machine.js";
import type { Effect } from "../trace.js";
import type { Address, Key } from "../values/types.js";
import { vocabularyOf } from "./vocabulary.js";

const UNREAD: DataType = { kind: "unknown", read: {} };

/** Rebuilds the types directly inside a type. */
export function mapType(type: DataType, f: (inner: DataType) => DataType): DataType {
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

function hasPart(type: DataType, test: (part: DataType) => boolean): boolean {
  let found = false;
  eachProperty(type, (node, key) => void (found ||= key === "kind" && test(node as DataType)));
  return found;
}

const unlessEmpty = (names: string[]): string[] | undefined => (names.length > 0 ? names.sort() : undefined);

const stringsIn = (looks: Iterable<Key>): string[] => [...looks].filter((key) => typeof key === "string");

/** All but the names. */
function readingOf(looks: Looks): Reading {
  const symbols = [...looks].flatMap((key) =>
    typeof key === "symbol" ? (/^Symbol\.(\w+)$/.exec(key.description ?? "")?.[1] ?? []) : [],
  );
  const methods = stringsIn(looks).filter((key) => isBuiltinMethod(key) && key !== "constructor" && key !== "name");
  const reading: Reading = {
    methods: unlessEmpty([...methods, ...symbols.map((name) => `@@${name}`)]),
    keys: looks.has(LOOKS.computed) ? "any" : looks.has(LOOKS.own) ? "own" : undefined,
    called: looks.has(LOOKS.called) || undefined,
    written: looks.has(LOOKS.written) || undefined,
    whole: (["searched", "converted", "copied"] as const).find((how) => looks.has(LOOKS[how])),
  };
  return Object.fromEntries(Object.entries(reading).filter(([, value]) => value !== undefined));
}

/** The door compares a collection with its built-in class, which leaves `then` and the symbols that the class lacks. */
function ofCollection({ whole, written, methods = [] }: Reading): Reading {
  const lacked = unlessEmpty(methods.filter((name) => /^(?:then$|@@(?!iterator$))/.test(name)));
  return { ...(whole && { whole }), ...(written && { written }), ...(lacked && { methods: lacked }) };
}

/** No look into an object's class is noted, so any name in the code may have been looked up there. */
function classReading(m: Machine): Reading {
  const names = [...vocabularyOf(m).keys].filter((key) => key === "constructor" || !(key in Object.prototype));
  return {
    names: [...new Set(["constructor", "name", ...names])].sort(),
    methods: ["@@toPrimitive", "toString", "valueOf"],
  };
}

/** `more` are names to take as looked up on every object. */
export function looked(m: Machine, type: DataType, more: readonly Key[] = []): DataType {
  if (more.length > 0 && "library" in type) return looked(m, type);
  const noted = m.reads.ofType.get(type);
  const looks: Looks = new Set([...(noted ?? []), ...more]);
  const isLost = more.length > 0 && m.losses.has(m.parameters);
  const lost = isLost ? [...m.reads.ofEscaped] : [];
  const lostNames = stringsIn(lost).filter((key) => !(key in Object.prototype) && !/^\d/.test(key));
  const read = readingOf(new Set([...looks, ...lost.filter((key) => key !== LOOKS.computed)]));
  const { whole } = read;
  const inner = (of: DataType, isWhole = whole !== undefined): DataType => {
    if (of.kind === "union") return mapType(of, (member) => inner(member, isWhole));
    const isUntyped = of.kind === "unknown" || of.kind === "instance";
    if (of.kind === "unknown" && of.read) return of;
    const kept = looked(m, of, more);
    return isWhole && isUntyped ? ({ ...kept, read: { ...untypedArguments(m), whole } } as DataType) : kept;
  };
  // Injected code is used by way of its place, with no look at what holds it.
  const isInjected = (of: DataType): boolean =>
    hasPart(of, (part) => part.kind === "effect" || (part.kind === "opaque" && part.global! in m.injected.arguments));

  switch (type.kind) {
    case "instance":
      return type.methods ? { ...type, methods: [] } : type;
    case "array":
    case "tuple":
    case "set":
    case "map": {
      if (looks.size === 0 && !isInjected(type)) return mapType(type, () => UNREAD);
      const names = unlessEmpty(lostNames);
      return {
        ...mapType(type, (of) => inner(of)),
        read: { ...ofCollection(read), ...(names && { names }) },
      } as DataType;
    }
    case "object": {
      const isAnyRead = read.keys !== undefined || (whole !== undefined && !type.library);
      const properties = type.properties.filter((each) => isAnyRead || looks.has(each.name) || isInjected(each.type));
      const undeclared = stringsIn(new Set([...(noted ?? []), ...lostNames]))
        .filter((key) => !(key in Object.prototype) && !type.properties.some(({ name }) => name === key))
        .sort()
        .map((name): ObjectType["properties"][number] => ({ name, type: type.index ?? UNKNOWN, optional: true }));
      if (looks.has("constructor") && !type.library)
        undeclared.push({ name: "constructor", type: { kind: "unknown", read: classReading(m) }, optional: true });
      const index = type.index && (isAnyRead || isInjected(type.index)) ? type.index : undefined;
      const kept: ObjectType = { kind: "object", properties: [...properties, ...undeclared], ...(index && { index }) };
      const mayBeRead = lost.length > 0 || (isLost && m.reads.ofRegion.has(REGIONS.escaped));
      const isRead = noted !== undefined || mayBeRead || kept.properties.length > 0 || index !== undefined;
      return { ...(mapType(kept, (of) => inner(of)) as ObjectType), library: type.library, ...(isRead && { read }) };
    }
    default:
      return mapType(type, (of) => looked(m, of, more));
  }
}

/** What was read of the objects of no known type in the regions, with `more` names. */
export function untypedIn(m: Machine, regions: Address[], more: Iterable<Key> = []): Reading | undefined {
  const looks: Looks = new Set([...regions.flatMap((region) => [...(m.reads.ofRegion.get(region) ?? [])]), ...more]);
  if (looks.size === 0) return undefined;
  const ofClass = looks.has("constructor") ? classReading(m).names! : [];
  const names = unlessEmpty([
    ...new Set([...stringsIn(looks).filter((key) => !(key in Object.prototype)), ...ofClass]),
  ]);
  return { ...readingOf(looks), ...(names && { names }), items: true };
}

/** Once an argument has been handed to code that is not read, every one is seen as arbitrary, and no look is noted. */
const unnoted = (m: Machine): Key[] =>
  m.losses.has(m.parameters) ? [...vocabularyOf(m).keys, ...(m.reads.ofRegion.get(REGIONS.escaped) ?? [])] : [];

/** By then an argument cannot be told from what such code returns, which may be called. */
function untypedArguments(m: Machine): Reading | undefined {
  const more = m.losses.has(m.parameters) ? [...unnoted(m), LOOKS.called] : [];
  return untypedIn(m, [m.parameters, REGIONS.shared], more);
}

/** What the runtime is to check of the entry's arguments. Complete only once the claims have been read. */
export function checkedArguments(m: Machine): Receipt["takes"] {
  const { params, paramNames } = m.reads.entry!;
  // What tasks hand to each other comes without its type, so a look there may have been at an argument.
  const raced = (m.shared.has(m.parameters) && m.reads.ofRegion.get(REGIONS.shared)) || [];
  const more = [...unnoted(m), ...raced];
  const checked = mapType(params, (type) => looked(m, type, more)) as typeof params;
  eachProperty(checked, (node, key) => {
    const { library, read } = node as Partial<ObjectType>;
    if (key === "library" && library !== undefined && read)
      m.assumptions.add(`the getters of a ${library} make no effects, and answer alike until it is changed`);
  });
  return { params: checked, names: paramNames, untyped: untypedArguments(m) };
}

/** The same for an effect's result. That is a copy, so only its types are in question. */
export function checkedResult(m: Machine, { name, result, ensures }: Effect): Result | undefined {
  const holdsCode = hasPart(result, (part) => isCode(part) || "library" in part);
  if (result.kind === "unknown") return undefined;
  const isIgnored = !ensures && !m.reads.usedResults.has(name);
  return { type: looked(m, result), ...(isIgnored && { isIgnored }), ...(holdsCode && { holdsCode }) };
}
