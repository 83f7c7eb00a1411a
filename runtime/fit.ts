// Checks a value against a type in a receipt: an entry's arguments, the data in its variables, the results of effects,
// and what passes to and from an adopted client. Such a type holds only what the proof read.
//
// Sound because every part that the proof read is looked at, and none by way of a getter or a proxy, which could act
// or answer differently later. Each object is visited once for each type that it must have, so the cost is linear.
import { types } from "node:util";
import { itemType } from "./arguments.js";
import { type DataType, isCode, type ObjectType, type Reading, UNKNOWN } from "./data-type.js";
import {
  extrasOf,
  inheritedAccessor,
  involvesProxy,
  isAmbient,
  isOwnFunction,
  isPlatform,
  keysOf,
  memberOf,
  quietTagOf,
  replacedMember,
  symbolWithGetter,
} from "./members.js";
import { isNodeStreamClass, isStream } from "./streams.js";
import { isScalar, show } from "./values.js";

export interface Rules {
  /** Whether the proof took an object to stay as it is. */
  isFixed?(object: object): boolean;
  /** What the proof read of values of no known type. */
  untyped?: Reading;
  /** The value is an adopted client's, so its getters are trusted, and it may hand over no function as data. */
  isClient?: boolean;
  /** Judges a part whose type is that of injected code. Returns a whole sentence. */
  code?(type: DataType, value: unknown, path: string, holder: unknown): string | undefined;
}

interface Part {
  type: DataType;
  value: unknown;
  /** A name, an index, or a key that the type does not name. */
  step: string | number | { key: string };
  parent?: Part;
}

/** `why` follows the part's path, unless it `standsAlone`. */
interface Fault {
  part: Part;
  why: string;
  standsAlone?: boolean;
}

type Outcome = Fault | undefined;
type Fields = Record<PropertyKey, unknown>;

export const WHOLE = {
  copied: { kind: "unknown", read: { whole: "copied" } },
  converted: { kind: "unknown", read: { whole: "converted" } },
  searched: { kind: "unknown", read: { whole: "searched" } },
} as const;
/** Where an object is taken as text, these are asked first, as `split` asks its separator. */
const BEFORE_TEXT = ["@@split", "@@replace", "@@match", "@@matchAll", "@@search", "@@toStringTag"];
const CONVERSIONS = ["toString", "toLocaleString", "valueOf", "toJSON", "@@toPrimitive", ...BEFORE_TEXT];
const CALLED_BY = { copied: [], converted: CONVERSIONS, searched: [...CONVERSIONS, "@@iterator"] };
const COPIED_HOOKS = ["then", ...CONVERSIONS];
const TAKEN_FOR_DATA = "which the proof took for data";

const keyNamed = (name: string): PropertyKey =>
  name.startsWith("@@") ? ((Reflect.get(Symbol, name.slice(2)) as symbol | undefined) ?? name) : name;

/** Where a value departs from a type and how, such as `order.price has type string, but must be number`. */
export function misfit(type: DataType, value: unknown, path: string, rules: Rules = {}): string | undefined {
  return type.kind === typeof value && type.kind !== "object" ? undefined : new Fit(rules).check(type, value, path);
}

export class Fit {
  /** How many parts have been looked at. */
  work = 0;
  private pending: Part[] = [];
  /** For each type, the objects that fit it or are being checked, and those that are known not to. */
  private readonly outcomes = new Map<DataType, Map<unknown, Outcome>>();
  private readonly visited: Part[] = [];

  constructor(private readonly rules: Rules) {}

  check(type: DataType, value: unknown, path: string): string | undefined {
    try {
      const fault = this.walk({ type, value, step: path });
      return fault && (fault.standsAlone ? fault.why : `${this.pathOf(fault.part)} ${fault.why}`);
    } catch (error) {
      if (error instanceof RangeError) return `${path} is too deep`;
      throw error;
    }
  }

  /** Parts wait in a queue, so that only a choice between the members of a union deepens the stack. */
  private walk(root: Part): Outcome {
    const outer = this.pending;
    let fault: Outcome;
    for (const part of (this.pending = [root])) if ((fault = this.visit(part))) break;
    this.pending = outer;
    return fault;
  }

  private add(parent: Part, step: Part["step"], type: DataType, value: unknown): void {
    this.work++;
    const isSettled = isScalar(value) && (type.kind === "unknown" || type.kind === typeof value) && value !== null;
    if (!isSettled) this.pending.push({ type, value, step, parent });
  }

  private outcomesOf(type: DataType): Map<unknown, Outcome> {
    if (!this.outcomes.has(type)) this.outcomes.set(type, new Map());
    return this.outcomes.get(type)!;
  }

  private visit(part: Part): Outcome {
    const { type, value } = part;
    if (type.kind === "union") return this.choose(part, membersOf(type));
    if (type.kind === "opaque" || type.kind === "effect") return this.code(part);
    if (!this.isOfKind(type, value)) return mismatch(part);
    const isRead =
      type.kind === "unknown" || type.kind === "instance"
        ? Object.keys(this.readingOf(type)).length > 0
        : this.rules.isClient || "read" in type;
    if (!isRead || isScalar(value) || typeof value === "symbol") return undefined;

    const outcomes = this.outcomesOf(type);
    if (outcomes.has(value)) return outcomes.get(value);
    outcomes.set(value, undefined);
    this.visited.push(part);
    return this.inside(part, value as Fields);
  }

  private readingOf(type: DataType): Reading {
    const isUntyped = type.kind === "unknown" || type.kind === "instance";
    return ("read" in type ? type.read : isUntyped ? this.rules.untyped : undefined) ?? {};
  }

  private code(part: Part): Outcome {
    if (this.rules.isClient) return undefined;
    if (!this.rules.code) return isScalar(part.value) ? mismatch(part) : undefined;
    const why = this.rules.code(part.type, part.value, this.pathOf(part), part.parent?.value);
    return why === undefined ? undefined : { part, why, standsAlone: true };
  }

  private choose(part: Part, members: DataType[]): Outcome {
    const { value } = part;
    if (isScalar(value) && members.some((type) => !isCode(type) && this.isOfKind(type, value))) return undefined;
    const ofKind = members.filter((type) => (isCode(type) ? !("isGetter" in type) : this.isOfKind(type, value)));
    const tagged = ofKind.length > 1 ? ofKind.filter((type) => hasTags(type, value as object)) : ofKind;
    if (tagged.length === 1) return this.visit({ ...part, type: tagged[0]! });

    const faults: Fault[] = [];
    for (const type of tagged.length > 0 ? tagged : ofKind) {
      const since = this.visited.length;
      const fault = this.walk({ ...part, type });
      if (!fault) return undefined;
      // What passed meanwhile may have done so by way of a cycle through this.
      for (const each of this.visited.splice(since)) {
        const outcomes = this.outcomesOf(each.type);
        if (!outcomes.get(each.value)) outcomes.delete(each.value);
      }
      this.outcomesOf(type).set(value, fault);
      faults.push(fault);
    }
    return faults.length === 1 || tagged.length > 0 ? faults[0] : mismatch(part, faults.length > 0);
  }

  private isOfKind(type: DataType, value: unknown): boolean {
    const isObject = typeof value === "object" && value !== null;
    switch (type.kind) {
      case "unknown":
        return true;
      case "null":
        return value === null;
      case "literal":
        return value === type.value;
      case "array":
        return Array.isArray(value);
      case "tuple":
        if (!Array.isArray(value) || value.length < type.required) return false;
        return this.rules.isClient || type.rest !== undefined || value.length <= type.elements.length;
      case "set":
        return types.isSet(value);
      case "map":
        return types.isMap(value);
      case "object":
        return type.library ? !isScalar(value) : isObject && !Array.isArray(value);
      case "instance":
        if (type.methods) return !isScalar(value);
        // To TypeScript, any object with a name and a message is an Error.
        if (type.name.endsWith("Error")) return isObject && !Array.isArray(value);
        return isObject && quietTagOf(value) === type.name;
      default:
        return type.kind === typeof value;
    }
  }

  private inside(part: Part, object: Fields): Outcome {
    const { type } = part;
    const { isClient } = this.rules;
    const reading = this.readingOf(type);
    if ((isClient || reading.called) && typeof object === "function")
      return { part, why: `is a function, ${TAKEN_FOR_DATA}` };
    if (reading.written && this.rules.isFixed?.(object))
      return { part, why: "may be written to, and is also a constant or an injected object that the proof relied on" };
    if (isAmbient(object)) return { part, why: "is not plain data" };
    if (isClient && type.kind === "instance") return undefined;
    const isTrusted = isClient || (type.kind === "object" && type.library !== undefined);
    if (!isTrusted && involvesProxy(object)) return { part, why: `is a proxy, ${TAKEN_FOR_DATA}` };
    const hasGetters = isTrusted || isStream(object);

    if (type.kind !== "object" && isBuiltinData(object)) {
      const replaced = isTrusted ? undefined : replacedMember(object);
      if (replaced) return { part, why: `has a ${String(replaced)} of its own, where the proof took the built-in one` };
      const fault = this.items(part, object, reading);
      if (fault || isClient) return fault;
    }
    const declared = type.kind === "object" ? type.properties : [];
    for (const { name, type: of, optional } of declared) {
      const fault = this.property(part, name, of, optional, hasGetters);
      if (fault) return fault;
    }
    const isError = type.kind === "instance" && type.name.endsWith("Error");
    for (const name of isError || types.isNativeError(object) ? ["name", "message"] : []) {
      const isText = isError && reading.names?.includes(name);
      const of: DataType = isText ? { kind: "string" } : UNKNOWN;
      const fault = (isText || isConverted(reading)) && this.property(part, name, of, false, hasGetters);
      if (fault) return fault;
    }
    return this.others(part, reading, hasGetters, isTrusted);
  }

  private items(part: Part, object: object, { whole }: Reading): Outcome {
    const { type } = part;
    const typeAt = (index: number): DataType | undefined => (type.kind === "unknown" ? type : itemType(type, index));
    const add = (index: number, of: DataType | undefined, item: unknown): void => {
      if (of) this.add(part, index, of.kind === "unknown" && whole && !of.read ? WHOLE[whole] : of, item);
    };
    const isCollection = Array.isArray(object) || types.isMap(object) || types.isSet(object);
    for (const key of isCollection && !this.rules.isClient ? extrasOf(object) : []) {
      const fault = this.property(part, { key }, whole ? WHOLE[whole] : UNKNOWN, true, false);
      if (fault) return fault;
    }
    if (Array.isArray(object)) {
      for (let index = 0; index < object.length; index++) {
        const property = this.rules.isClient ? undefined : Object.getOwnPropertyDescriptor(object, index);
        if (property && !("value" in property)) return accessor(part, index);
        const item: unknown = object[index];
        if (item !== undefined || type.kind !== "tuple" || index < type.required) add(index, typeAt(index), item);
      }
    } else if (types.isMap(object) || types.isSet(object)) {
      let index = 0;
      for (const [key, item] of object.entries()) {
        if (types.isMap(object)) add(index, type.kind === "map" ? type.key : type, key);
        add(index++, type.kind === "map" ? type.value : typeAt(0), item);
      }
    }
    return undefined;
  }

  private property(part: Part, step: Part["step"], type: DataType, optional: boolean, hasGetters: boolean): Outcome {
    const object = part.value as Fields;
    const key = typeof step === "object" ? step.key : keyNamed(step as string);
    // An error's stack is made from its name and its message when it is first read.
    for (const name of key === "stack" && !hasGetters && types.isNativeError(object) ? ["name", "message"] : []) {
      const fault = this.property(part, name, WHOLE.converted, true, false);
      if (fault) return fault;
    }
    const found = hasGetters ? undefined : memberOf(object, key);
    // Deleting the property would uncover it.
    const covered = found?.level === object && this.readingOf(part.type).written && inheritedAccessor(object, key);
    if (covered) return accessor(part, step);
    if (found && found.level !== object && (isPlatform(found.level) || isNodeStreamClass(found.level))) {
      if (type.kind === "unknown") return undefined;
    } else if (found && !("value" in found.property) && !(key === "stack" && types.isNativeError(object))) {
      const getter = membersOf(type).find((member) => "isGetter" in member);
      const value: unknown = Reflect.get(found.property, "get");
      return getter ? this.code({ type: getter, value, step, parent: part }) : accessor(part, step);
    } else if (found && !(found.level === object && found.property.enumerable) && typeof object[key] !== "function") {
      const { keys, whole } = this.readingOf(part.type);
      const isDeclared = !optional || type.kind !== "unknown";
      const isMissed = (keys === "own" || whole === "copied") && isDeclared && !types.isNativeError(object);
      if (isMissed) return at(part, step, "is inherited or hidden, so a copy would lack it");
    }
    const value = object[key];
    if (!optional || value !== undefined) this.add(part, step, type, value);
    return undefined;
  }

  /** What was read of an object besides the properties that its type lists. A library's is not gone through. */
  private others(part: Part, reading: Reading, hasGetters: boolean, isTrusted: boolean): Outcome {
    const { type } = part;
    const object = part.value as Fields;
    const { names = [], methods = [], keys, whole } = reading;
    const { properties = [], index } = type as Partial<ObjectType>;
    const isListed = (key: string): boolean => properties.some(({ name }) => name === key);
    const untyped = type.kind === "unknown" ? type : whole ? WHOLE[whole] : UNKNOWN;

    const implied = [...(whole ? CALLED_BY[whole] : []), ...(methods.includes("toString") ? BEFORE_TEXT : [])];
    // A copy of its properties takes these along, and may be converted or awaited.
    const copied = keys && !isTrusted ? COPIED_HOOKS.filter((name) => isOwnFunction(object, keyNamed(name))) : [];
    for (const name of isTrusted ? [] : [...methods, ...implied, ...copied]) {
      const isInjected = properties.some((each) => each.name === name && membersOf(each.type).some(isCode));
      if (hasGetters && typeof memberOf(object, keyNamed(name))?.property.value !== "function") continue;
      if (!isInjected && hasMethod(type, object, keyNamed(name)))
        return at(part, name, `is a method that the run may call, ${TAKEN_FOR_DATA}`);
    }
    const present = isTrusted ? undefined : methods.find((name) => name.startsWith("@@") && holds(object, name));
    if (present) return at(part, present, "is there, which the proof took to be absent");
    const isAnyKey = keys === "any" || whole === "searched";
    const symbol = (keys ?? whole) && !hasGetters && symbolWithGetter(object, isAnyKey);
    if (symbol) return accessor(part, String(symbol));
    const isSequence = Array.isArray(object) || ArrayBuffer.isView(object);
    const rest = (index ?? ((keys ?? whole) && !hasGetters)) && !isSequence ? keysOf(object, isAnyKey) : [];
    for (const step of [...names, ...rest.filter((key) => !isListed(key)).map((key) => ({ key }))]) {
      const fault = this.property(part, step, index ?? untyped, !index, hasGetters);
      if (fault) return fault;
    }
    return undefined;
  }

  private pathOf(part: Part): string {
    const steps: string[] = [];
    for (let each: Part | undefined = part; each; each = each.parent) {
      const { step, parent } = each;
      if (typeof step === "object") steps.push(this.rules.isClient ? "[...]" : `[${show(step.key)}]`);
      else steps.push(typeof step === "number" ? `[${step}]` : parent ? `.${step}` : step);
    }
    steps.reverse();
    return (steps.length > 24 ? [...steps.slice(0, 12), "...", ...steps.slice(-12)] : steps).join("");
  }
}

const at = (parent: Part, step: Part["step"], why: string): Fault => ({ part: { ...parent, step, parent }, why });
const accessor = (parent: Part, step: Part["step"]): Fault => at(parent, step, `is an accessor, ${TAKEN_FOR_DATA}`);
const isConverted = ({ whole, methods }: Reading): boolean =>
  (!!whole && whole !== "copied") || !!methods?.includes("toString");

const isBuiltinData = (object: object): boolean =>
  Array.isArray(object) ||
  (Object.getPrototypeOf(object) !== Object.prototype &&
    [types.isMap, types.isSet, types.isDate, types.isRegExp, types.isArrayBufferView].some((is) => is(object)));

const flattened = new WeakMap<DataType, DataType[]>();

function membersOf(type: DataType): DataType[] {
  if (type.kind !== "union") return [type];
  if (!flattened.has(type)) flattened.set(type, type.of.flatMap(membersOf));
  return flattened.get(type)!;
}

/** False if a literal property, such as `kind`, rules the type out. */
function hasTags(type: DataType, object: object): boolean {
  if (type.kind !== "object" || involvesProxy(object)) return true;
  return type.properties.every(({ name, type: of, optional }) => {
    const property = of.kind === "literal" && !optional ? memberOf(object, name)?.property : undefined;
    return !property || !("value" in property) || property.value === (of as { value: unknown }).value;
  });
}

/** Whether a call of the member would run something that the proof did not take into account. */
function hasMethod(type: DataType, object: object, key: PropertyKey): boolean {
  const found = memberOf(object, key);
  if (!found || types.isMapIterator(object) || types.isSetIterator(object)) return false;
  const isFunction = typeof found.property.value === "function";
  if (!isPlatform(found.level)) return isFunction || !("value" in found.property);
  // It knows the methods of built-in data, but not on what it took for a plain object.
  const isKnown = type.kind !== "object" && typeof object !== "function" && !types.isPromise(object);
  return isFunction && !isKnown && !CONVERSIONS.some((name) => keyNamed(name) === key) && !(key in Object.prototype);
}

/** Whether it has data under the name, other than a built-in class's. */
function holds(object: object, name: string): boolean {
  const found = memberOf(object, keyNamed(name));
  return found?.property.value !== undefined && !isPlatform(found.level);
}

function mismatch(part: Part, isNear = false): Fault {
  const { type, value } = part;
  if (isNear) return { part, why: `fits no member of its type, ${membersOf(type).map(describe).join(" or ")}` };
  const found =
    typeof value === "object" && value !== null ? quietTagOf(value) : value === null ? "null" : typeof value;
  const isOther = membersOf(type).some((each) => each.kind === "literal" && typeof each.value === typeof value);
  return { part, why: `${isOther ? `is another ${found}` : `has type ${found}`}, but must be ${describe(type)}` };
}

function describe(type: DataType): string {
  if (type.kind === "union") return [...new Set(membersOf(type).map(describe))].join(" or ");
  if (type.kind === "tuple") return `a tuple of ${type.required}`;
  if (type.kind === "object") {
    const tags = type.properties.filter((each) => each.type.kind === "literal");
    return tags.length > 0 ? `{ ${tags.map((tag) => `${tag.name}: ${describe(tag.type)}`).join(", ")} }` : "object";
  }
  return type.kind === "literal"
    ? show(type.value)
    : "name" in type
      ? type.name
      : "text" in type
        ? type.text
        : type.kind;
}
