// The door: as a run opens, what is injected must be what the proof took it for.
//
// Sound because each place that the proof read is matched with one of the occupants that it considered, down to the
// methods that it looked up, and no getter or proxy is asked: either could answer differently later.
import { types } from "node:util";
import { clientName } from "./adopted/client.js";
import { UNKNOWN } from "./data-type.js";
import { Fit, misfit } from "./fit.js";
import { isLibraryObject } from "./library-objects.js";
import { isFirst } from "./loading.js";
import type { Readers } from "./mark-format.js";
import { type Mark, marks, withoutEntry } from "./marks.js";
import { above, HOOKS, isAmbient, isEngineStack, isExportGetter, levelsOf, memberOf } from "./members.js";
import { WHOLE } from "./readings.js";
import type { Door, Occupant, Places } from "./receipt.js";
import { peek } from "./registry.js";
import { descriptorOf, isScalar } from "./values.js";

/** What a getter, a proxy or a variable that is not yet set gives. It is no occupant. */
const UNREADABLE = Symbol();

/** Data with more parts than this is gone through once, and not as each run opens. */
const LARGE = 256;

function chainOf(object: unknown): object[] {
  return isScalar(object) ? [] : [object as object, ...chainOf(Object.getPrototypeOf(object))];
}

/** A property, own or inherited. Only a module's exports are read through getters, which compilers make. */
function propertyOf(holder: object, key: PropertyKey): unknown {
  const found = memberOf(holder, key)?.property;
  if (!found || "value" in found) return found?.value;
  const isExport = Object.hasOwn(holder, "__esModule") && isExportGetter(Reflect.get(found, "get"));
  return isExport ? Reflect.get(holder, key) : UNREADABLE;
}

function readThrough(readers: Readers | undefined, name: string, holder?: unknown): unknown {
  try {
    return readers![name]!(holder);
  } catch {
    return UNREADABLE;
  }
}

const markOf = (value: unknown): Mark | undefined => marks.of.get(value as object);

/** The class of the program that is nearest to an object. */
const classOf = (object: unknown): Mark | undefined => chainOf(object).slice(1).map(markOf).find(Boolean);

const effectName = (value: unknown): string | undefined => clientName(value) ?? peek("effect", value)?.name;

function isAsWritten(holder: object, key: PropertyKey): boolean {
  const [written, now] = [markOf(holder)!.members!.get(key), descriptorOf(holder, key)];
  const parts = ["value", "get", "set"] as const;
  if (written === null || above(holder) !== markOf(holder)!.parent) return false;
  return parts.every((part) => withoutEntry(written?.[part]) === withoutEntry(now?.[part]));
}

function isMethod(value: unknown, holder: unknown, id: string, key: string): boolean {
  const prototype = chainOf(holder).find((level) => markOf(level)?.id === id);
  if (!prototype || !isAsWritten(prototype, key)) return false;
  const written = memberOf(prototype, key)?.property as { value?: unknown; get?: unknown } | undefined;
  return value === (written?.value ?? written?.get);
}

/** Whether `value` is of the occupant's kind. What it holds is for `faultInside`. */
function isOccupant(occupant: Occupant, value: unknown, holder: unknown): boolean {
  switch (occupant.kind) {
    case "absent":
      return value === undefined || value === null;
    case "primitive":
      return isScalar(value);
    case "data":
      return value !== UNREADABLE && !isAmbient(value);
    case "class":
      return typeof value === "function" && chainOf(value).some((level) => markOf(level)?.id === occupant.id);
    case "constant":
      return value === occupant.value;
    case "effect":
      return effectName(value) === occupant.name;
    case "builtin":
      return value === occupant.name.split(".").reduce<unknown>((owner, key) => Object(owner)[key], globalThis);
    case "function":
      return markOf(withoutEntry(value))?.id === occupant.id;
    case "first":
      return isFirst(value, occupant.id);
    case "method":
      return isMethod(value, holder, occupant.id, occupant.name);
    case "instance":
      return classOf(value)?.id === occupant.id;
    case "record":
      return typeof value === "object" && value !== null && chainOf(value).length <= 2 && !effectName(value);
    case "modelled":
      return isLibraryObject(occupant.name, value);
    case "library":
      return value !== UNREADABLE && !effectName(value) && !markOf(withoutEntry(value)) && !classOf(value);
  }
}

function isWritable(holder: object, key: string): boolean {
  const found = memberOf(holder, key);
  return (found?.property.writable ?? !found) && (found?.level === holder || Object.isExtensible(holder));
}

/** What a look at the whole of an object would find on its `levels`, besides the `keys` that the proof knew of. */
function additionsTo(levels: object[], { keys, places = {} }: Occupant): object {
  const added = {};
  for (const level of levels) {
    for (const key of Reflect.ownKeys(level)) {
      const property = descriptorOf(level, key)!;
      const isChecked = `.${String(key)}` in places || isEngineStack({ level, property });
      const isKnown = "value" in property && (level !== levels[0] || keys!.includes(key as string));
      if (!isChecked && !isKnown) Object.defineProperty(added, key, { ...property, configurable: true });
    }
  }
  return added;
}

export class DoorCheck {
  /** The objects whose members it has checked for the latest run. */
  met = new WeakSet<object>();
  readonly #large = new WeakSet<object>();

  constructor(private readonly door: Door) {}

  /** What is wrong with the entry's `this`, the variables around it, or the constants and classes that it uses. */
  fault(self: unknown, readers: Readers | undefined): string | undefined {
    const { variables, constants, classes = [] } = this.door;
    if (!variables && !constants && classes.length === 0) return undefined;
    this.met = new WeakSet();
    const variable = (name: string): unknown => (name === "this" && !readers?.this ? self : readThrough(readers, name));
    const constant = (id: string): unknown => {
      if (constants![id]![0]?.kind !== "data") return marks.values.has(id) ? marks.values.get(id) : UNREADABLE;
      // The proof took nothing for granted of a variable that is not set yet.
      const value = readThrough(marks.variables, id);
      return value === UNREADABLE ? undefined : value;
    };
    return (
      this.#faultAmong(variables, variable, (name) => name) ??
      this.#faultAmong(constants, constant, nameIn) ??
      classes.map((id) => this.#faultInClass(id)).find(Boolean)
    );
  }

  /** What is wrong with `value`, which is at `path`. */
  faultAt(occupants: Occupant[], value: unknown, path: string, holder?: unknown): string | undefined {
    if (marks.fakes.has(value as object) || marks.fakes.has(holder as object)) return undefined;
    const occupant = occupants.find((each) => isOccupant(each, value, holder));
    if (occupant) return this.#faultInside(occupant, value as object, path);
    const expected = occupants.filter(({ kind }) => kind !== "absent").map(describe);
    return `${path} is not ${expected.join(" or ")}`;
  }

  #faultAmong(
    places: Places = {},
    read: (step: string) => unknown,
    pathOf: (step: string) => string,
  ): string | undefined {
    for (const [step, occupants] of Object.entries(places)) {
      const fault = this.faultAt(occupants, read(step), pathOf(step));
      if (fault) return fault;
    }
    return undefined;
  }

  #faultInside(occupant: Occupant, value: object, path: string): string | undefined {
    if (occupant.kind === "function") {
      const hidden = this.#addedTo(value);
      if (hidden) return unread(path, hidden);
      const { readers } = markOf(withoutEntry(value))!;
      const pathOf = (name: string): string => `${name}, which ${path} uses,`;
      return this.#faultAmong(occupant.places, (name) => readThrough(readers, name), pathOf);
    }
    if (occupant.kind === "data") return this.#faultInData(value, path);
    if (occupant.kind === "class") return this.#faultInSubclass(value, occupant.id, path);
    if (occupant.kind !== "instance" && occupant.kind !== "record") return undefined;

    this.met.add(value);
    const chain = chainOf(value).filter((level) => level !== Object.prototype);
    const known = chain.filter(markOf);
    // The object itself, and any subclasses that the proof did not see.
    const unknown = known[0] ? chain.slice(0, chain.indexOf(known[0])) : chain;
    // A library's constructor may return a proxy, as Prisma's does.
    if (chain.slice(occupant.extendsUnread ? 1 : 0).some(types.isProxy)) return `${path} is a proxy`;
    if (occupant.isExact && unknown.length > 1) return `${path} is of a subclass that the proof did not see`;

    const isField = (key: PropertyKey): boolean => occupant.places?.[`.${String(key)}`] !== undefined;
    const isHidden = (key: PropertyKey, by: object[]): boolean =>
      !isField(key) && by.some((level) => Object.hasOwn(level, key));
    const replaced =
      [...known.flatMap((level) => this.#lookedUp(level)), ...HOOKS].find(
        (key) => isHidden(key, unknown) || known.some((level) => !isAsWritten(level, key)),
      ) ??
      // It may have found these on a library's class, whose constructor may bind them.
      this.door.members.find((key) => key !== "constructor" && isHidden(key, unknown.slice(1)));
    if (replaced) return unread(path, replaced);

    const locked = occupant.writes?.find((key) => !isWritable(value, key));
    if (locked !== undefined) return `${path}.${locked} cannot be assigned, as the proof took it to be`;

    const added = occupant.keys && misfit(WHOLE.searched, additionsTo(unknown, occupant), path);
    if (added) return added;

    const readers = Object.assign({}, ...known.map((level) => markOf(level)!.readers)) as Readers;
    return this.#faultAmong(
      occupant.places,
      (step) => (step.startsWith(".") ? propertyOf(value, step.slice(1)) : readThrough(readers, step, value)),
      (step) => `${path}.${step.replace(/^\.|(?<=^#\S*) .*/s, "")}`,
    );
  }

  /** A member that a function has been given, and that the proof may have looked up. */
  #addedTo(fn: object): PropertyKey | undefined {
    const isRead = (key: PropertyKey): boolean =>
      key in Function.prototype || HOOKS.includes(key) || this.door.members.includes(key as string);
    const isUsual = (key: PropertyKey): boolean =>
      ["name", "length", "arguments", "caller"].includes(key as string) &&
      Object.values(memberOf(fn, key)!.property).every(isScalar);
    return levelsOf(fn)
      .flatMap((level) => Reflect.ownKeys(level))
      .find((key) => isRead(key) && !isUsual(key));
  }

  #faultInData(value: object, path: string): string | undefined {
    if (isScalar(value) || this.#large.has(value)) return undefined;
    const fit = new Fit({ untyped: this.door.data });
    const fault = fit.check(UNKNOWN, value, path);
    if (!fault && fit.work > LARGE) this.#large.add(value);
    return fault;
  }

  /** For the `this` of a static method. */
  #faultInSubclass(value: object, id: string, path: string): string | undefined {
    const chain = chainOf(value);
    const subclasses = chain.slice(
      0,
      chain.findIndex((level) => markOf(level)?.id === id),
    );
    const isRead = (key: PropertyKey): boolean =>
      HOOKS.includes(key) ||
      (typeof key === "string" &&
        !["name", "length", "prototype"].includes(key) &&
        (this.door.everyMember || this.door.members.includes(key)));
    if (subclasses.some(types.isProxy)) return `${path} is a proxy`;
    const replaced = subclasses.flatMap((each) => Reflect.ownKeys(each)).find(isRead);
    return replaced ? unread(path, replaced) : this.#faultInClass(id);
  }

  /** A class that is not loaded yet is as it was written. Its static fields are not members. */
  #faultInClass(id: string): string | undefined {
    const made = marks.values.get(id) as { prototype: object } | undefined;
    if (!made || marks.fakes.has(made)) return undefined;
    if (!markOf(made)) return `a decorator has replaced ${nameIn(id)}`;
    if ([made, made.prototype].some((holder) => above(holder) !== markOf(holder)!.parent))
      return `${nameIn(id)} has been given another parent`;
    const replaced =
      this.#lookedUp(made).find((key) => key !== "name" && !isAsWritten(made, key)) ??
      [...this.#lookedUp(made.prototype), ...this.door.members].find((key) => !isAsWritten(made.prototype, key));
    return replaced === undefined ? undefined : unread(nameIn(id), replaced);
  }

  /** The members of a marked class or prototype that the proof may rest on. */
  #lookedUp(holder: object): PropertyKey[] {
    const { members, everyMember } = this.door;
    const written = [...markOf(holder)!.members!.keys()];
    return written.filter((key) => everyMember || typeof key === "symbol" || members.includes(key as string));
  }
}

const unread = (path: string, key: PropertyKey): string =>
  `${path}.${String(key)} is not the member that the proof read`;

const nameIn = (id: string): string => id.replace(/^[^#]*#|@\d+$/g, "");

function describe(occupant: Occupant): string {
  if (occupant.kind === "constant") return JSON.stringify(occupant.value);
  if (occupant.kind === "data") return "plain data";
  if (occupant.kind === "first") return "as its initialiser made it";
  if (occupant.kind === "class") return `the class ${nameIn(occupant.id)}`;
  if (occupant.kind === "method") return `the method of ${nameIn(occupant.id)}`;
  if (occupant.kind === "instance") return `an instance of ${nameIn(occupant.id)}`;
  if (occupant.kind === "function") return `the function ${occupant.id.replace(/@\d+$/, "")}`;
  if (occupant.kind === "effect") return `the effect or client ${occupant.name}`;
  return "name" in occupant ? occupant.name : occupant.kind === "record" ? "a plain object" : "a primitive";
}
