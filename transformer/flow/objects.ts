// Reading and writing properties.
//
// Sound because a read gives all that any write may have left there, whenever that was, and its result is marked if
// the choice of the object, of the key or of the write is.
import { randomUUID } from "node:crypto";
import type { GlobalId } from "../ir/nodes.js";
import { memoised } from "../memoised.js";
import { type Call, Cell, type Effect, Obj, type Site, type Step, type Thing, union } from "./cells.js";

export const STRING: Thing = { kind: "string" };
export const SCALAR: Thing = { kind: "scalar" };
export const UNDEFINED: Thing = { kind: "literal", value: undefined };
/** Starts the key of a `#name`. No string of the program's can be taken for one. */
export const PRIVATE = `#${randomUUID()}`;

/** A property's name; or any name; or any that a number spells. */
type Key = string | undefined | typeof NUMERIC;
const NUMERIC = 0;
const SPELLS_SCALAR = /^(?:-?\d|-?Infinity$|NaN$|true$|false$)/;

const CONSTANTS = new Map<string, Thing>([
  ["undefined", UNDEFINED],
  ["NaN", SCALAR],
  ["Infinity", SCALAR],
]);
/** Ways to a global that is also known by its own name. */
const DETOUR = /^(?:node:timers\.|node:(?=console|process))/;

export const isEnvironment = (thing: Thing): boolean => thing.kind === "builtin" && thing.name === "process.env";

export const isText = (thing: Thing): boolean =>
  thing.kind === "string" || (thing.kind === "literal" && typeof thing.value === "string");
export const isPrimitive = ({ kind }: Thing): boolean => kind === "string" || kind === "scalar" || kind === "literal";
export const mayBeNullish = (thing: Thing): boolean =>
  thing.kind === "unknown" || (thing.kind === "literal" && (thing.value ?? null) === null);

const PROTOTYPES: Record<Obj["kind"], object[]> = {
  record: [Object.prototype],
  function: [Function.prototype],
  array: [Array.prototype],
  set: [Set.prototype],
  map: [Map.prototype],
  iterator: [Array.prototype, Object.getPrototypeOf(function* () {}).prototype as object],
  promise: [Promise.prototype],
  unknown: [],
};

const SIZES: Partial<Record<Obj["kind"], string[]>> = {
  array: ["length"],
  set: ["size"],
  map: ["size"],
  unknown: ["length", "size"],
};

/** `Reflect.apply` is a function of its own. */
const isFunctionMethod = (owner: string, name: string): boolean =>
  owner !== "Reflect" && /^(?:call|apply|bind)$/.test(name);

function keyOf(thing: Thing): Key {
  if (thing.kind === "literal") return String(thing.value);
  return thing.kind === "builtin" && thing.name.startsWith("Symbol.")
    ? `@@${thing.name}`
    : thing === SCALAR
      ? NUMERIC
      : undefined;
}

export abstract class Objects {
  /** What has been written to the built-in prototypes, by way of a computed key. */
  protected readonly pollution = new Obj("record");
  /** The marks of the keys that functions are stored under. The stack of any error may name those. */
  protected readonly stacks = new Cell();
  readonly literal = memoised((value: (Thing & { kind: "literal" })["value"]): Thing =>
    value === undefined ? UNDEFINED : { kind: "literal", value },
  );
  readonly builtin = memoised(
    (name: string): Thing => CONSTANTS.get(name) ?? { kind: "builtin", name: name.replace(DETOUR, "") },
  );
  readonly method = memoised((name?: string): Thing => ({ kind: "method", name }));

  /** Whether decisions count, as they do for independence. */
  abstract readonly countsDecisions: boolean;
  abstract global(id: GlobalId): Cell;
  abstract assign(site: Site, id: GlobalId, value: Cell): Cell;
  abstract whole(site: Site, values: Cell): Cell;
  abstract log(site: Site, values: Cell): void;
  /** Notes that every entry of the program must be read, for what it may leave behind. */
  abstract recall(): void;
  abstract dispatch(callees: Cell, call: Call): Cell;
  abstract partOf(effect: Effect, key: string | undefined): Thing;
  abstract readEnvironment(site: Site, names: Cell): Cell;
  /** For what is not followed, and so may be anything at all. */
  abstract lost(site: Pick<Site, "span">, why: string): Cell;

  /** Marks `into` if one of `by` is marked, and decisions count. */
  decide(by: readonly Cell[], into = new Cell(), step?: Step): Cell {
    if (this.countsDecisions) for (const each of by) each.taint(into, step);
    return into;
  }

  key(name: string | number | null): Cell {
    return new Cell(this.literal(name));
  }

  /** An object of which nothing is known. Each part of it is the same object again. */
  unknown(): Obj {
    const made = new Obj("unknown");
    made.loose.add(made);
    return made;
  }

  /** It may throw, which turns on `causes`. The error may hold `quoted`. */
  fail(site: Site, causes: readonly Cell[], quoted?: Cell): void {
    const { span } = site;
    this.decide([site.pc, ...causes], site.fails, { span, says: "it may decide whether this throws" });
    site.thrown.add(this.someError(site.sink));
    quoted?.taint(site.thrown, { span, says: "an error that is thrown here may hold it" });
  }

  private readonly someError = memoised((_sink: Cell | undefined) => this.error());

  protected error(): Obj {
    const error = this.unknown();
    this.stacks.taint(error.loose);
    return error;
  }

  call(site: Site, callees: Cell, self: Cell, ...listed: Cell[]): Cell {
    const spread = new Cell(UNDEFINED);
    return this.dispatch(callees, { site: { ...site, isAwaited: false }, self, listed, spread, result: new Cell() });
  }

  /** For what is done any number of times, which turns on `counts`. */
  repeatedly(site: Site, ...counts: Cell[]): Site {
    return { ...site, isAwaited: false, pc: this.decide([site.pc, ...counts, ...(site.isCaught ? [site.fails] : [])]) };
  }

  /** With `assigned`, the lookup is for a write, and runs setters. */
  read(site: Site, holders: Cell, keys: Cell, self = holders, assigned?: Cell): Cell {
    const found = this.decide([keys], holders.taint(new Cell()));
    const inner = { ...site, isAwaited: false, pc: this.decide([site.pc, holders, keys]) };
    holders.once(mayBeNullish, () => this.fail(site, [holders], keys));
    const lookUp = memoised((key: Key) => {
      const chain = holders.pipe(new Cell());
      chain.taint(found);
      return chain.watch((thing) => {
        if (thing instanceof Obj) return this.inObject(inner, thing.ready, key, { found, chain, self, assigned });
        if (isEnvironment(thing)) return this.readEnvironment(inner, keys).pipe(found);
        // A character is no choice among values. It spells the key out.
        if (isText(thing) && typeof key !== "string") keys.taint(found);
        return this.inOther(site, thing, key, found);
      });
    });
    keys.watch((thing) => lookUp(keyOf(thing)));
    return found;
  }

  private inObject(
    site: Site,
    object: Obj,
    key: Key,
    lookup: { found: Cell; chain: Cell; self: Cell; assigned?: Cell },
  ): void {
    const { found, chain, self, assigned } = lookup;
    const { kind } = object;
    const take = (cell: Cell): unknown => this.stored(site, cell, self, found, assigned);
    const isNamed = typeof key === "string";
    const isOwn = isNamed && object.declares.has(key);
    const isSize = isNamed && !!SIZES[kind]?.includes(key);
    if (isSize) object.shape.taint(found).add(SCALAR);
    // An array is as long as the last place that was written.
    if (isSize && kind === "array") object.keys.taint(found);
    if (isSize && kind !== "unknown") return;
    if (kind === "unknown") object.keys.pipe(found);
    if (kind !== "record" || !isNamed) this.decide([object.shape], found);

    if (isNamed) take(object.member(key));
    else
      object.eachMember(
        (name, member) => (key === NUMERIC ? SPELLS_SCALAR.test(name) : !name.startsWith(PRIVATE)) && take(member),
      );
    if (isNamed && key.startsWith(PRIVATE) && kind !== "unknown") {
      // It may be of another class.
      this.fail(site, []);
      object.parents.pipe(chain);
      return;
    }
    const isMethod =
      isNamed && (kind === "unknown" || key.startsWith("@@") || PROTOTYPES[kind].some((each) => key in each));
    if (!isMethod || kind === "record" || kind === "unknown" || key.startsWith("@@")) take(object.loose);
    object.rests.watch((rest) => rest.kind === "rest" && !(isNamed && rest.except.has(key)) && take(rest.values));
    if (isOwn) return;

    if (key !== NUMERIC && (isMethod || !isNamed)) found.add(this.method(key));
    if (!isMethod) found.add(UNDEFINED);
    object.parents.pipe(chain);
    if (object !== this.pollution) chain.add(this.pollution);
    if (key === undefined || key === "__proto__") object.parents.pipe(found).add(this.pollution);
    if (key === "constructor" || key === "prototype") found.add(this.pollution);
  }

  private inOther(site: Site, thing: Thing, key: Key, found: Cell): unknown {
    const name = typeof key === "string" ? key : undefined;
    if (thing.kind === "effect") return found.add(this.partOf(thing, name));
    if (mayBeNullish(thing)) return undefined;
    if (thing.kind === "builtin" && thing.name === "RegExp")
      return this.lost(site, "`RegExp` remembers its last match").pipe(found);
    if (name === "__proto__" || name === "constructor" || key === undefined) found.add(this.pollution);
    if (thing.kind === "builtin" && name && !isFunctionMethod(thing.name, name) && thing.name.split(".").length < 4)
      return found.add(this.builtin(`${thing.name}.${name}`));
    if (isText(thing) && name === "length") return found.add(SCALAR);
    if (isText(thing) && !(name! in String.prototype)) found.add(STRING);
    if (key !== NUMERIC) found.add(this.method(name));
    if (isText(thing) && name! in String.prototype) return undefined;
    this.pollution.loose.pipe(found);
    if (name) this.pollution.member(name).pipe(found);
    return found.add(UNDEFINED);
  }

  /** Adds the values of the properties in `cell` to `found`. */
  stored(site: Site, cell: Cell, self: Cell, found: Cell, assigned?: Cell): Cell {
    cell.taint(found);
    cell.watch((thing) => {
      if (thing.kind === "field" && assigned) this.assign(site, thing.global, assigned);
      else if (thing.kind === "field") this.stored(site, this.global(thing.global), self, found);
      else if (!("code" in thing)) found.add(thing);
      else if ((thing.kind === "setter") === !!assigned)
        this.call(site, thing.code, self, ...(assigned ? [assigned] : [])).pipe(found);
      else found.add(UNDEFINED);
    }, found);
    return found;
  }

  write(site: Site, holders: Cell, keys: Cell, value: Cell): Cell {
    const { span } = site;
    const locked = new Cell();
    const choice = this.decide([site.pc, holders, keys, locked]);
    const written = choice.taint(value.pipe(new Cell(), { span }));
    this.read(site, holders, keys, holders, written);
    this.fail(site, [choice], keys);
    value.once(
      ({ kind }) => kind === "function",
      () => keys.taint(this.stacks, { span, says: "it names a function, which the stack of an error may show" }),
    );
    // The error names a primitive that is written to.
    holders.once(
      (each) => each.kind !== "literal" && !(each instanceof Obj && each.kind !== "unknown"),
      () => this.fail(site, [], holders),
    );
    holders.watch((thing) => {
      if (thing instanceof Obj && thing.foreign?.logs) this.log(site, this.whole(site, union(keys, value)));
      for (const target of thing instanceof Obj ? thing.writesTo : isPrimitive(thing) ? [] : [this.pollution]) {
        target.fails.taint(locked);
        choice.taint(target.shape);
        keys.taint(target.keys, { span });
        keys.watch((each) => this.writeIn(site, target, keyOf(each), written));
      }
    });
    return value;
  }

  private writeIn(site: Site, target: Obj, key: Key, written: Cell): void {
    written.pipe(typeof key === "string" ? target.member(key) : target.loose);
    if (key === "__proto__") written.pipe(target.parents);
    if (key === undefined) written.watch((each) => each instanceof Obj && target.parents.add(each));
    if (target.kind === "record") return;
    // It may leave holes.
    if (target.kind === "array") target.loose.add(UNDEFINED);
    if (key === undefined || key === "length") this.fail(site, [written.taint(target.shape)]);
  }

  /** The values of its own properties, or its elements. */
  contents(site: Site, object: Obj, found = new Cell()): Cell {
    const self = new Cell(object);
    object.eachMember((_key, member) => this.stored(site, member, self, found));
    object.rests.watch((rest) => rest.kind === "rest" && rest.values.pipe(found));
    return this.stored(site, object.loose, self, this.decide([object.shape], found));
  }

  /** As a spread does. */
  copyInto(site: Site, target: Obj, sources: Cell, except: ReadonlySet<string> = new Set()): void {
    const choice = sources.taint(this.decide([site.pc]));
    const put = (from: Cell, into: Cell): unknown => this.stored(site, from, sources, choice.taint(into));
    // What a marked object holds is marked, under any name.
    sources.taint(target.loose);
    choice.taint(target.shape);
    sources.taint(target.keys);
    sources.watch((source) => {
      if (isText(source)) target.loose.add(STRING);
      if (isEnvironment(source)) this.readEnvironment(site, new Cell(STRING)).pipe(target.loose);
      if (!(source instanceof Obj)) return;
      // A getter runs even if its value is not kept.
      source.eachMember((key, member) => put(member, except.has(key) ? new Cell() : target.member(key)));
      if (source.kind !== "record") this.decide([source.shape], target.loose);
      this.stored(site, source.loose, sources, target.loose);
      source.keys.pipe(target.keys);
      source.shape.taint(target.shape);
      source.rests.pipe(target.rests);
    });
  }
}
