// Cuts a type down to what an evaluation looked at, which is what the runtime checks (runtime/fit.ts).
//
// Sound because a part that is left out was never looked at, so no term of the proof stands for it.
import {
  type DataType,
  isCode,
  membersOf,
  type ObjectType,
  type Reading,
  UNKNOWN,
  WHOLES,
} from "../../../runtime/data-type.js";
import type { Receipt, Result } from "../../../runtime/receipt.js";
import { eachProperty } from "../../ir/walk.js";
import { isOfErrors } from "../data/declared.js";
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
    enumerated: looks.has(LOOKS.enumerated) || undefined,
    called: looks.has(LOOKS.called) || undefined,
    constructed: looks.has(LOOKS.constructed) || undefined,
    written: looks.has(LOOKS.written) || undefined,
    assigned: looks.has(LOOKS.assigned) || undefined,
    deleted: looks.has(LOOKS.deleted) || undefined,
    whole: WHOLES.find((how) => looks.has(LOOKS[how])),
  };
  return Object.fromEntries(Object.entries(reading).filter(([, value]) => value !== undefined));
}

/** The door compares a collection with its built-in class, which leaves `then` and the symbols that the class lacks. */
function ofCollection({ whole, written, keys, methods = [] }: Reading, used: string[]): Reading {
  const names = unlessEmpty(used.filter((name) => !/^(?:\d|length$|size$)/.test(name) && !methods.includes(name)));
  const lacked = unlessEmpty(methods.filter((name) => /^(?:then$|@@(?!iterator$))/.test(name)));
  return {
    ...(whole && { whole }),
    ...(written && { written }),
    ...(keys === "any" && { keys }),
    ...(lacked && { methods: lacked }),
    ...(names && { names }),
  };
}

/** No look into an object's class is noted, so any name in the code may have been looked up there. */
function classReading(m: Machine): Reading {
  const stray = strayLooks(m);
  const names = [...vocabularyOf(m).keys, ...stringsIn(stray)].filter((key) => !(key in Object.prototype));
  const looks = stray.filter((look) => typeof look !== "string");
  return {
    names: [...new Set(["constructor", "name", ...names])].sort(),
    methods: [
      "@@asyncIterator",
      "@@hasInstance",
      "@@iterator",
      "@@toPrimitive",
      "then",
      "toJSON",
      "toString",
      "valueOf",
    ],
    ...readingOf(new Set(m.losses.has(m.parameters) ? [LOOKS.called, ...looks] : looks)),
  };
}

/** A library's object is not gone through, so a stray look reaches only the data that it declares. */
function reaching(type: DataType, looks: readonly Key[]): readonly Key[] {
  if (type.kind !== "object" || !type.library) return looks;
  const isData = (of: DataType): boolean => !membersOf(of).some((each) => isCode(each) || "library" in each);
  return type.properties.filter((each) => looks.includes(each.name) && isData(each.type)).map(({ name }) => name);
}

/** `more` are looks to take as made at every object. */
export function looked(m: Machine, type: DataType, more: readonly Key[] = []): DataType {
  const looks: Looks = new Set([...(m.reads.ofType.get(type) ?? []), ...reaching(type, more)]);
  const names = stringsIn(looks).filter((key) => !(key in Object.prototype));
  const read = readingOf(looks);
  const { whole } = read;
  const inner = (of: DataType, isWhole = whole !== undefined): DataType => {
    if (of.kind === "union") return mapType(of, (member) => inner(member, isWhole));
    const isUntyped = of.kind === "unknown" || of.kind === "instance";
    if (of.kind === "unknown" && of.read) return of;
    const kept = looked(m, of, more);
    return isWhole && isUntyped ? ({ ...kept, read: { whole } } as DataType) : kept;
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
      return { ...mapType(type, (of) => inner(of)), read: ofCollection(read, names) } as DataType;
    }
    case "object": {
      const isAnyRead = read.keys !== undefined || (whole !== undefined && !type.library);
      const properties = type.properties.filter((each) => isAnyRead || looks.has(each.name) || isInjected(each.type));
      const undeclared = names
        .filter((key) => !type.properties.some(({ name }) => name === key))
        .sort()
        .map((name): ObjectType["properties"][number] => ({ name, type: type.index ?? UNKNOWN, optional: true }));
      if (looks.has("constructor") && !type.library)
        undeclared.push({ name: "constructor", type: { kind: "unknown", read: classReading(m) }, optional: true });
      const index = type.index && (isAnyRead || isInjected(type.index)) ? type.index : undefined;
      const kept: ObjectType = { kind: "object", properties: [...properties, ...undeclared], ...(index && { index }) };
      if (m.reads.changesBuiltin && kept.properties.length > 0 && !type.library) read.steady = true;
      if (read.keys && isOfErrors(type)) kept.isOfErrors = true;
      const isRead = looks.size > 0 || kept.properties.length > 0 || index !== undefined;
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

/**
 * An argument loses its type once one has been stored outside the run, or handed to code that is not read or from task
 * to task. A look at anything else that has been there then counts as a look at every part of every argument.
 */
function strayLooks(m: Machine): Key[] {
  const regions = [
    ...(m.losses.has(m.parameters) ? [REGIONS.escaped, REGIONS.outside] : []),
    ...(m.shared.has(m.parameters) ? [REGIONS.shared] : []),
  ];
  return regions.flatMap((region) => [...(m.reads.ofRegion.get(region) ?? [])]);
}

/** What has escaped cannot be told from what such code returns, which may be called. */
function untypedArguments(m: Machine): Reading | undefined {
  const escaped = m.losses.has(m.parameters) ? [...vocabularyOf(m).keys, LOOKS.called] : [];
  return untypedIn(m, [m.parameters, REGIONS.shared], [...strayLooks(m), ...escaped]);
}

/** What the runtime is to check of the entry's arguments. Complete only once the claims have been read. */
export function checkedArguments(m: Machine): Receipt["takes"] {
  const { params, paramNames } = m.reads.entry!;
  const stray = strayLooks(m);
  // Without its type, a write cannot tell an accessor that the type declares from a field.
  if (stray.includes(LOOKS.written)) stray.push(LOOKS.assigned);
  const checked = mapType(params, (type) => looked(m, type, stray)) as typeof params;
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
