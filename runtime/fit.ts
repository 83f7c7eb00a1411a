// Checks a value against a type in a receipt: an entry's arguments, the data in its variables, the results of effects,
// and what passes to and from an adopted client. Such a type holds only what the proof read.
//
// Sound because every part that the proof read is looked at, and none by way of a getter or a proxy, which could act
// or answer differently later. Each object is visited once for each type that it must have, so the cost is linear.
import { types } from "node:util";
import { itemType } from "./arguments.js";
import { type DataType, isCode, mayBeCode, membersOf, type ObjectType, type Reading, UNKNOWN } from "./data-type.js";
import { accessor, at, type Fault, method, mismatch, notData, type Part, pathOf, TAKEN_FOR_DATA } from "./faults.js";
import {
  hasBuiltinClass,
  inheritedKeyOf,
  inheritedOf,
  involvesProxy,
  isAmbient,
  isBuiltinData,
  isEngineStack,
  isPlanted,
  isPlatform,
  keysOf,
  levelsOf,
  type Member,
  memberOf,
  namesOf,
  platformOf,
  quietTagOf,
  replacedMember,
  setterOf,
  symbolWithGetter,
} from "./members.js";
import {
  calledOn,
  calledOnResult,
  hasMethod,
  holds,
  INHERITED,
  isQuiet,
  isTakenForOwn,
  keyNamed,
  liveHeadOf,
  mayBeRun,
  mayMakeStack,
  together,
  WHOLE,
} from "./readings.js";
import { isNodeStreamClass, isStream } from "./streams.js";
import { descriptorOf, isScalar } from "./values.js";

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

const NOT_COPIED = "is inherited or hidden, so a copy would lack it";

type Outcome = Fault | undefined;
type Fields = Record<PropertyKey, unknown>;

/** Where a value departs from a type and how, such as `order.price has type string, but must be number`. */
export function misfit(type: DataType, value: unknown, path: string, rules: Rules = {}): string | undefined {
  return type.kind === typeof value && type.kind !== "object" ? undefined : new Fit(rules).check(type, value, path);
}

export class Fit {
  /** How many parts have been looked at. */
  work = 0;
  #pending: Part[] = [];
  /** For each type, the objects that fit it or are being checked, and those that are known not to. */
  readonly #outcomes = new Map<DataType, Map<unknown, Outcome>>();
  readonly #visited: Part[] = [];

  constructor(private readonly rules: Rules) {}

  check(type: DataType, value: unknown, path: string): string | undefined {
    try {
      const fault = this.#walk({ type, value, step: path });
      return fault && (fault.standsAlone ? fault.why : `${pathOf(fault.part, this.rules.isClient)} ${fault.why}`);
    } catch (error) {
      if (error instanceof RangeError) return `${path} is too deep`;
      throw error;
    }
  }

  /** Parts wait in a queue, so that only a choice between the members of a union deepens the stack. */
  #walk(root: Part): Outcome {
    const outer = this.#pending;
    let fault: Outcome;
    for (const part of (this.#pending = [root])) if ((fault = this.#visit(part))) break;
    this.#pending = outer;
    return fault;
  }

  #add(parent: Part, step: Part["step"], type: DataType, value: unknown): void {
    this.work++;
    const isSettled = isScalar(value) && (type.kind === "unknown" || type.kind === typeof value) && value !== null;
    if (!isSettled) this.#pending.push({ type, value, step, parent });
  }

  #outcomesOf(type: DataType): Map<unknown, Outcome> {
    if (!this.#outcomes.has(type)) this.#outcomes.set(type, new Map());
    return this.#outcomes.get(type)!;
  }

  #visit(part: Part): Outcome {
    const { type, value } = part;
    if (type.kind === "union") return this.#choose(part, membersOf(type));
    if (type.kind === "opaque" || type.kind === "effect") return this.#code(part);
    if (!this.#isOfKind(type, value)) return mismatch(part);
    const isRead =
      type.kind === "unknown" || type.kind === "instance"
        ? Object.keys(this.#readingOf(type)).length > 0
        : this.rules.isClient || "read" in type;
    if (this.rules.isClient && typeof value === "function" && !(type.kind === "unknown" && type.read))
      return notData(part, "a function");
    if (!isRead || isScalar(value) || typeof value === "symbol") return undefined;

    const outcomes = this.#outcomesOf(type);
    if (outcomes.has(value)) return outcomes.get(value);
    outcomes.set(value, undefined);
    this.#visited.push(part);
    return this.#inside(part, value as Fields);
  }

  #readingOf(type: DataType): Reading {
    const isUntyped = type.kind === "unknown" || type.kind === "instance";
    const [own, untyped] = ["read" in type ? type.read : undefined, isUntyped ? this.rules.untyped : undefined];
    return own?.whole && untyped ? together(untyped, own) : (own ?? untyped ?? {});
  }

  #code(part: Part): Outcome {
    if (this.rules.isClient) return undefined;
    if (!this.rules.code) return isScalar(part.value) ? mismatch(part) : undefined;
    const why = this.rules.code(part.type, part.value, pathOf(part), part.parent?.value);
    return why === undefined ? undefined : { part, why, standsAlone: true };
  }

  #choose(part: Part, members: DataType[]): Outcome {
    const { value } = part;
    if (isScalar(value) && members.some((type) => !isCode(type) && this.#isOfKind(type, value))) return undefined;
    const ofKind = members.filter((type) => (isCode(type) ? !("isGetter" in type) : this.#isOfKind(type, value)));
    const tagged = ofKind.length > 1 ? ofKind.filter((type) => hasTags(type, value as object)) : ofKind;
    if (tagged.length === 1) return this.#visit({ ...part, type: tagged[0]! });

    const faults: Fault[] = [];
    for (const type of tagged.length > 0 ? tagged : ofKind) {
      const since = this.#visited.length;
      const fault = this.#walk({ ...part, type });
      if (!fault) return undefined;
      // What passed meanwhile may have done so by way of a cycle through this.
      for (const each of this.#visited.splice(since)) {
        const outcomes = this.#outcomesOf(each.type);
        if (!outcomes.get(each.value)) outcomes.delete(each.value);
      }
      this.#outcomesOf(type).set(value, fault);
      faults.push(fault);
    }
    return faults.length === 1 || tagged.length > 0 ? faults[0] : mismatch(part, faults.length > 0);
  }

  #isOfKind(type: DataType, value: unknown): boolean {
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

  #inside(part: Part, object: Fields): Outcome {
    const { type } = part;
    const { isClient } = this.rules;
    const reading = this.#readingOf(type);
    if (mayBeRun(reading, object)) return notData(part, "a function");
    if (reading.written && this.rules.isFixed?.(object))
      return { part, why: "may be written to, and is also a constant or an injected object that the proof relied on" };
    if (isAmbient(object)) return { part, why: "is not plain data" };
    if (isClient && type.kind === "instance") return undefined;
    const isTrusted = isClient || (type.kind === "object" && type.library !== undefined);
    if (!isTrusted && involvesProxy(object)) return notData(part, "a proxy");
    const hasGetters = isTrusted || isStream(object);
    if (type.kind === "object" && reading.keys && !hasGetters && !type.isOfErrors && object instanceof Error)
      return notData(part, "an error");
    const live = !hasGetters && mayMakeStack(type, reading) && liveHeadOf(object);
    if (live) return at(part, live, `is an accessor or an object, ${TAKEN_FOR_DATA}`);

    // Whatever its type says, it behaves as the built-in class that it inherits from.
    const isBuiltin = isBuiltinData(object);
    if (!isTrusted && (isBuiltin || hasBuiltinClass(object))) {
      const replaced = replacedMember(object, reading.whole === "searched");
      if (replaced) return { part, why: `has a ${String(replaced)} of its own, where the proof took the built-in one` };
      if (type.kind === "object" && (reading.written ?? reading.steady))
        return { part, why: "may be written to, and is not a plain object" };
      if (type.kind === "object" && reading.whole && reading.keys && type.properties.length > 0)
        return { part, why: "may be cloned, and is not a plain object" };
    }
    if (isBuiltin && (type.kind !== "object" || (reading.whole && !isTrusted))) {
      const fault = this.#items(part, object, reading);
      if (fault || isClient) return fault;
    }
    const declared = type.kind === "object" ? type.properties : [];
    for (const { name, type: of, optional } of declared) {
      const fault = this.#property(part, name, of, optional, hasGetters);
      if (fault) return fault;
    }
    const isError = type.kind === "instance" && type.name.endsWith("Error");
    for (const name of isError ? ["name", "message"].filter((each) => reading.names?.includes(each)) : []) {
      const fault = this.#property(part, name, { kind: "string" }, false, hasGetters);
      if (fault) return fault;
    }
    // A copy or a conversion reads these, though they are not listed among its properties.
    const isWholeError = reading.whole && types.isNativeError(object);
    for (const name of isWholeError
      ? new Set(["cause", "errors", "stack", ...(isClient ? [] : namesOf(object))])
      : []) {
      const fault = this.#property(part, name, WHOLE[reading.whole!], true, hasGetters);
      if (fault) return fault;
    }
    return this.#others(part, reading, hasGetters, isTrusted);
  }

  #items(part: Part, object: object, { whole }: Reading): Outcome {
    const { type } = part;
    const typeAt = (index: number): DataType | undefined =>
      type.kind === "unknown" ? type : type.kind === "object" ? UNKNOWN : itemType(type, index);
    const add = (index: number, of: DataType | undefined, item: unknown): void => {
      if (of) this.#add(part, index, of.kind === "unknown" && whole && !of.read ? WHOLE[whole] : of, item);
    };
    const isCollection = Array.isArray(object) || types.isMap(object) || types.isSet(object);
    for (const key of isCollection && !this.rules.isClient ? keysOf(object, true) : []) {
      const fault = this.#property(part, { key }, whole ? WHOLE[whole] : UNKNOWN, true, false);
      if (fault) return fault;
    }
    if (Array.isArray(object)) {
      for (let index = 0; index < object.length; index++) {
        const property = this.rules.isClient ? undefined : descriptorOf(object, index);
        if (property && !("value" in property)) return accessor(part, index);
        const item: unknown = object[index];
        if (item !== undefined || type.kind !== "tuple" || index < type.required) add(index, typeAt(index), item);
      }
    } else if (types.isMap(object) || types.isSet(object)) {
      let index = 0;
      for (const [key, item] of object.entries()) {
        if (types.isMap(object)) add(index, type.kind === "map" ? type.key : typeAt(0), key);
        add(index++, type.kind === "map" ? type.value : typeAt(0), item);
      }
    }
    return undefined;
  }

  #property(part: Part, step: Part["step"], type: DataType, optional: boolean, hasGetters: boolean): Outcome {
    const object = part.value as Fields;
    const key = typeof step === "object" ? step.key : keyNamed(step as string);
    const found = hasGetters ? undefined : memberOf(object, key);
    const reading = this.#readingOf(part.type);
    const { keys, written, deleted } = reading;
    // The proof takes data for the object's own, and knows that code may be inherited.
    const behind = found && (written ?? deleted) && inheritedOf(object, key);
    if (behind && found.level === object && !("value" in behind)) return accessor(part, step);
    if (behind && deleted && !mayBeCode(type)) return at(part, step, "is inherited, so delete leaves it");
    if (found && found.level !== object && (isPlatform(found.level) || isNodeStreamClass(found.level))) {
      if (isPlanted(found)) return at(part, step, `is code that was added to a built-in class, ${TAKEN_FOR_DATA}`);
      if (type.kind === "unknown") return this.#ofPlatform(part, step, type, found);
      if (keys && !("value" in found.property)) return at(part, step, NOT_COPIED);
    } else if (found && !("value" in found.property) && !isEngineStack(found)) {
      const getter = membersOf(type).find((member) => "isGetter" in member);
      const value: unknown = Reflect.get(found.property, "get");
      return getter ? this.#code({ type: getter, value, step, parent: part }) : accessor(part, step);
    } else if (found && !(found.level === object && found.property.enumerable) && !mayBeCode(type)) {
      const isDeclared = !optional || type.kind !== "unknown";
      if (isTakenForOwn(part.type, reading, object, key, isDeclared)) return at(part, step, NOT_COPIED);
    }
    const value = object[key];
    if (!optional || value !== undefined) this.#add(part, step, type, value);
    return undefined;
  }

  /** A getter of the platform's may give an object of the caller's, as a signal's `reason` does. */
  #ofPlatform(part: Part, step: Part["step"], type: DataType, { level, property }: Member): Outcome {
    if (this.#readingOf(type).called && !isQuiet(level)) return method(part, step);
    try {
      if (property.get) this.#add(part, step, type, property.get.call(part.value));
    } catch {
      // The run would get the same error.
    }
    return undefined;
  }

  /** What was read of an object besides the properties that its type lists. A library's is not gone through. */
  #others(part: Part, reading: Reading, hasGetters: boolean, isTrusted: boolean): Outcome {
    const { type } = part;
    const object = part.value as Fields;
    const { names = [], methods = [], keys, whole } = reading;
    const { properties = [], index } = type as Partial<ObjectType>;
    const isListed = (key: string): boolean => properties.some(({ name }) => name === key);
    const untyped = type.kind === "unknown" ? type : whole ? WHOLE[whole] : UNKNOWN;

    const setter = reading.assigned && !hasGetters && setterOf(object);
    if (setter) return accessor(part, String(setter));
    const inherited = reading.enumerated && inheritedKeyOf(object);
    if (inherited) return at(part, inherited, "is inherited, and for...in would list it");
    const called = this.rules.isClient ? calledOnResult(object, reading) : isTrusted ? [] : calledOn(object, reading);
    for (const name of called) {
      const isInjected = properties.some((each) => each.name === name && mayBeCode(each.type));
      if (hasGetters && typeof memberOf(object, keyNamed(name))?.property.value !== "function") continue;
      if (!isInjected && hasMethod(type, object, keyNamed(name))) return method(part, name);
    }
    const present = isTrusted ? undefined : methods.find((name) => name.startsWith("@@") && holds(object, name));
    if (present) return at(part, present, "is there, which the proof took to be absent");
    const isAnyKey = keys === "any" || whole === "searched";
    const symbol = (keys ?? whole) && !hasGetters && symbolWithGetter(object, isAnyKey);
    if (symbol) return accessor(part, String(symbol));
    const isThrough = index ?? ((keys ?? whole) && !hasGetters);
    const isGoneThrough = type.kind !== "object" && Array.isArray(object);
    const rest = isThrough && !isGoneThrough ? keysOf(object, isAnyKey, keys === "any") : [];
    for (const step of [...names, ...rest.filter((key) => !isListed(key)).map((key) => ({ key }))]) {
      const fault = this.#property(part, step, index ?? untyped, !index, hasGetters);
      // A copy that is made by assigning takes it for its prototype.
      if (!fault && typeof step === "object" && step.key === "__proto__")
        this.#add(part, step, INHERITED, object[step.key]);
      if (fault) return fault;
    }
    return keys === "any" && !hasGetters ? this.#behind(part, isListed) : undefined;
  }

  /** A computed key may also find its methods, its class or its prototype, and from there all that those hold. */
  #behind(part: Part, isListed: (key: string) => boolean): Outcome {
    const object = part.value as object;
    const platform = platformOf(object);
    if (platform && this.rules.untyped?.called && !isQuiet(platform)) return { part, why: "is not plain data" };
    for (const level of levelsOf(object)) {
      // Its class leads back here.
      if (level !== object) this.#outcomesOf(INHERITED).set(level, undefined);
      for (const key of [...namesOf(level), ...Object.getOwnPropertySymbols(level)]) {
        const property = descriptorOf(level, key)!;
        const isOwnData = level === object && (property.enumerable || typeof property.value !== "function");
        if (typeof key === "string" && memberOf(object, key)!.level === level && (isOwnData || isListed(key))) continue;
        if (!("value" in property)) return accessor(part, { key: String(key) });
        if (hasTypedIndex(part.type) && typeof key === "string" && key !== "constructor") return method(part, key);
        this.#add(part, { key: String(key) }, INHERITED, property.value);
      }
    }
    return undefined;
  }
}

const hasTypedIndex = (type: DataType): boolean =>
  type.kind === "object" && !!type.index && type.index.kind !== "unknown";

/** False if a literal property, such as `kind`, rules the type out. */
function hasTags(type: DataType, object: object): boolean {
  if (type.kind !== "object" || involvesProxy(object)) return true;
  return type.properties.every(({ name, type: of, optional }) => {
    const property = of.kind === "literal" && !optional ? memberOf(object, name)?.property : undefined;
    return !property || !("value" in property) || property.value === (of as { value: unknown }).value;
  });
}
