// Reading, writing and escaping. Sound because a thing that reaches code which is not followed has
// escaped, as has all that can be reached from it, and whatever comes back from such code is `unknown`.
import type { Expr, Span } from "../ir/nodes.js";
import { memoised } from "../memoised.js";
import { modelAt } from "../models/format.js";
import { Cell, FOREIGN, Graph, type Key, type Kind, PRIVATE, spanOf, SYMBOL, type Thing, withEntry } from "./graph.js";

/** Where something is done to an object. */
export interface Place {
  span: Span;
  /** Whether this is still part of making `thing`, and so over before any run can see it. */
  builds?(thing: Thing): boolean;
  /** It is done to the `this` of a member of a class, so the index knows each object of the program that it may be. */
  isOwn?: boolean;
}

/** `held`: as what an escaped class makes, or as the `this` of a call. `unread`: as an argument of `effectFree` code. */
export type Escape = "held" | "handed" | "unread";

const COLLECTIONS = new Set(["array", "set", "map", "iterator", "promise"]);
/** A date stands for every kind of `native`. */
const CLASSES: Partial<Record<Kind, string>> = {
  regexp: "RegExp",
  map: "Map",
  set: "Set",
  promise: "Promise",
  native: "Date",
};
const COLLECTION_MEMBERS = new Set(
  [Array, Set, Map, Promise].flatMap((type) => Object.getOwnPropertyNames(type.prototype)),
);
const PRIMITIVE_BUILTINS =
  /^(NaN|Infinity|__dirname|__filename|(Math|Number)\.[A-Z].*|Symbol\.(?!for$|prototype$)\w+|process\.(platform|pid))$/;
const MAX_BUILTIN_PATH = 5;

/** The field for what `Object.setPrototypeOf` has given an object. */
export const LATER_PROTOTYPE = `${PRIVATE}prototype`;

/** It holds only text, but is no data itself: a run that read it through a variable would do so unseen. */
const isEnvironment = ({ name }: Thing): boolean => /^(node:)?process\.env$/.test(name);

export class Heap extends Graph {
  /** What the program has stored into data from outside. */
  readonly storedInData = new Cell();
  /** The writes through references that may be to anything that has escaped. */
  readonly blindWrites = new Map<Key, Span>();
  /** The writes to built-ins, and to prototypes that may be theirs. */
  readonly patches: { thing: Thing; key: Key; span: Span }[] = [];
  /** By model, where the program writes to a library's exports, gives it code to keep, or may change its settings. */
  readonly reconfigured = new Map<string, Span>();
  /** By model, the only members that the program can use without that. One that ends in `*` is a prefix. */
  readonly accountedFor = new Map<string, string[]>();
  /** What has not escaped, though an unknown reference may be to it: a built-in, or what an error may hold. */
  readonly lent = Object.assign(new Cell(), { isList: true });
  /** By name, the methods of classes, and the functions that escaped objects have. */
  readonly methods = memoised((_key: Key) => new Cell());
  /** By name, the functions that are written through an unknown reference, and so may be on any built-in object. */
  readonly planted = memoised((_key: string) => new Cell());
  /** By name, what escaped objects keep to themselves. */
  private readonly keptFields = memoised((_key: string) => new Cell());
  private readonly builtins = new Map<string, Thing>();
  private readonly thens = new Map<Thing, Cell>();
  private readonly exposed = new Set<Thing>();

  builtin(name: string): Thing {
    if (PRIMITIVE_BUILTINS.test(name)) return this.primitive;
    if (name === "process.argv") return this.data;
    if (name.split(".").length > MAX_BUILTIN_PATH) return this.unknown;
    let thing = this.builtins.get(name);
    if (!thing) this.builtins.set(name, (thing = Object.assign(this.make("builtin"), { name })));
    return thing;
  }

  read(objects: Cell, key: Key, into = new Cell()): Cell {
    this.watch(objects, (thing) => this.readFrom(thing, key, into));
    return into;
  }

  readFrom(thing: Thing, key: Key, into: Cell, seen?: Set<Thing>): void {
    if (key === "constructor" && thing.owner) return this.add(into, thing.owner);
    if (key === "prototype" && thing.parts) return this.add(into, thing.parts.prototype);
    if (key === "__proto__" && thing.inherits) {
      this.flow(this.field(thing, LATER_PROTOTYPE), into);
      return this.flow(thing.inherits, into);
    }
    if (key === "constructor" || key === "__proto__") this.add(into, this.somePrototype);
    if (key === "__proto__" && CLASSES[thing.kind] && thing.name !== FOREIGN)
      this.add(into, this.builtin(`${CLASSES[thing.kind]}.prototype`));
    if (key !== undefined && this.isBlind(thing)) this.flow(this.keptFields(key), into);
    switch (thing.kind) {
      case "unknown":
        if (key === "prototype") this.add(into, this.somePrototype);
        return this.add(into, key?.startsWith(PRIVATE) || thing === this.somePrototype ? this.unknown : thing);
      case "primitive":
      case "data":
      case "api":
      case "unread":
      case "native":
        return this.add(into, thing);
      case "builtin":
        if (isEnvironment(thing)) return this.add(into, this.primitive);
        return this.add(into, key === undefined ? this.unknown : this.builtin(`${thing.name}.${key}`));
      case "function":
        (thing.reads ??= new Set()).add(key);
        if (key === "prototype" && !thing.fields.has(key)) this.add(this.field(thing, key), this.make("record"));
        // What a function makes with `new` leads back to it.
        if (key === "prototype" && spanOf(thing)) this.escapeThing(thing, spanOf(thing)!);
        if (key !== undefined && key in Function.prototype) this.add(into, this.builtin(`Function.prototype.${key}`));
    }
    if (COLLECTIONS.has(thing.kind) || thing.kind === "regexp") {
      if (key === "length" || key === "size") return this.add(into, this.primitive);
      // A method that is taken off its object can be called on any other.
      if (key !== undefined && COLLECTION_MEMBERS.has(key)) this.add(into, this.unknown);
      if (key === undefined || thing.kind === "regexp") this.add(into, this.primitive);
    }
    if (key !== undefined && isUnlisted(thing, key)) this.add(into, this.unknown);
    this.flow(key === undefined ? thing.all : this.field(thing, key), into);
    if (key !== undefined && !key.startsWith(PRIVATE)) this.flow(thing.loose, into);
    if (thing.inherits && (key === undefined || !thing.declares.has(key)) && !seen?.has(thing)) {
      const visited = (seen ?? new Set<Thing>()).add(thing);
      this.watch(thing.inherits, (parent) => this.readFrom(parent, key, into, visited));
    }
  }

  write(objects: Cell, key: Key, value: Cell, place: Place): void {
    this.watch(objects, (thing) => this.writeTo(thing, key, value, place));
  }

  writeTo(thing: Thing, key: Key, value: Cell, place: Place): void {
    // A frozen object's setters still run.
    if (thing.kind === "primitive" || (thing.protection === "frozen" && thing.declares.size === 0)) return;
    this.touch(thing, key === "__proto__" ? undefined : key, place);
    if (key === "__proto__") this.escapeThing(thing, place.span);
    if (thing.kind === "data") this.flow(value, this.storedInData);
    // What is read from these is not tracked by name.
    const isOpaque = ["unknown", "data", "builtin", "api", "unread", "native"].includes(thing.kind);
    if (isCalledByBuiltins(thing, key)) this.escape(value, place.span);
    if (isOpaque || key === "__proto__") this.escape(value, place.span);
    else this.store(thing, key, value);
    // A date that is given a method is no longer data.
    if (thing.kind === "native" && thing.name !== FOREIGN) this.flow(value, this.field(thing, key));
    if (this.isBlind(thing) && key !== undefined)
      this.watch(value, (each) => each.signature && this.patchLent(key, this.only(each), place));
  }

  /** A function that is written through an unknown reference may replace a method of what was lent. */
  private patchLent(key: string, code: Cell, { span }: Place): void {
    this.flow(code, this.planted(key));
    this.watch(this.lent, (thing) => {
      if (thing.kind === "builtin") return hasMethod(thing.name, key) && this.patches.push({ thing, key, span });
      this.watch(this.field(thing, key), ({ signature }) => signature && this.writeTo(thing, key, code, { span }));
    });
  }

  /** `values` may come back as a part of something unknown. Only code that is then put into them is looked for. */
  lend(values: Cell): void {
    this.watch(values, (thing) => {
      if (!["record", "array", "instance"].includes(thing.kind) || this.lent.has(thing)) return;
      this.add(this.lent, thing);
      this.lend(thing.all);
    });
  }

  /** A function in a property may be called on its holder with no call in sight, as `toString` is. */
  store(thing: Thing, key: Key, value: Cell): void {
    this.flow(value, this.field(thing, key));
    if (key?.startsWith(PRIVATE)) this.flow(value, this.keptFields(key));
    if (COLLECTIONS.has(thing.kind) && key === undefined) return;
    if (thing.watched?.has(key)) return;
    (thing.watched ??= new Set()).add(key);
    this.watch(this.field(thing, key), ({ signature }) => signature?.self && this.add(signature.self, thing));
  }

  touch(thing: Thing, key: Key, place: Place): void {
    if (thing.protection === "frozen") return;
    if (thing.kind === "builtin" || thing === this.somePrototype) this.patches.push({ thing, key, span: place.span });
    const library = libraryOf(thing);
    if (library && !modelAt(place.span)) this.reconfigured.set(library, place.span);
    const changes = place.builds?.(thing) ? "builds" : "writes";
    if (!thing[changes].has(key)) thing[changes] = withEntry(thing[changes], key, place.span);
    if (this.isBlind(thing) && !place.isOwn && !this.blindWrites.has(key)) this.blindWrites.set(key, place.span);
  }

  private isBlind(thing: Thing): boolean {
    return thing.kind === "unknown" || thing.kind === "unread" || thing === this.unsupplied;
  }

  escape(cell: Cell, span: Span, how: Escape = "handed"): void {
    this.watch(cell, (thing) => this.escapeThing(thing, span, how));
  }

  escapeThing(thing: Thing, span: Span, how: Escape = "handed"): void {
    if (thing.kind === "builtin") return this.add(this.lent, thing);
    if (["primitive", "data", "unknown"].includes(thing.kind)) return;
    // Unread code is assumed not to patch a library.
    if (thing.signature?.copy || (thing.site?.kind === "class" && thing.site.model)) return;
    const isFurther = how === "unread" ? !thing.unreadAt : how === "handed" && !thing.handedAt;
    if (thing.escapedAt && !isFurther) return;
    if (how !== "held") thing.handedAt ??= span;
    if (how === "unread") thing.unreadAt ??= span;
    this.escapeContents(thing, span, how);
    if (thing.escapedAt) return;
    thing.escapedAt = span;
    const { signature, parts } = thing;
    if (signature) {
      for (const cell of [...signature.params, signature.rest, signature.self]) if (cell) this.add(cell, this.unknown);
      this.escape(signature.result, span);
    } else if (!thing.protection && !thing.isStateless) {
      this.add(thing.loose, this.unknown);
    }
    if (parts)
      for (const part of [parts.prototype, parts.instance, parts.construct])
        if (part) this.escapeThing(part, span, "held");
    this.exposeInherited(thing, span);
  }

  /** Code that is given a class is assumed to leave its private and readonly fields alone, and its instances' too. */
  private escapeContents(thing: Thing, span: Span, how: Escape): void {
    const kept = keptBy(thing, how);
    if (!COLLECTIONS.has(thing.kind)) {
      this.eachField(thing, (key, cell) =>
        this.watch(cell, (held) => held.signature && this.add(this.methods(key), held)),
      );
    }
    if (kept.length === 0) return this.escape(thing.all, span, how === "unread" && !thing.parts ? how : "handed");
    this.escape(thing.loose, span);
    this.eachField(thing, (key, cell) => {
      if (!kept.includes(key)) return this.escape(cell, span);
      this.flow(cell, this.keptFields(key));
      // A call of it through an unknown reference is not followed.
      this.watch(cell, (held) => held.signature && this.escapeThing(held, span));
    });
  }

  /** Whoever holds an object can call what it inherits. They are not taken to rewrite its parents. */
  private exposeInherited(thing: Thing, span: Span): void {
    if (!thing.inherits) return;
    this.watch(thing.inherits, (parent) => {
      if (this.exposed.has(parent)) return;
      this.exposed.add(parent);
      this.escapeContents(parent, span, "held");
      if (parent.parts?.construct) this.escapeThing(parent.parts.construct, span);
      this.exposeInherited(parent, span);
    });
  }

  /** What `for...of` and spread take out of `objects`. */
  items(objects: Cell, span: Span, into = new Cell()): Cell {
    let pair: Thing | undefined;
    this.watch(objects, (thing) => {
      if (["array", "set", "iterator", "parsed"].includes(thing.kind)) return this.flow(thing.all, into);
      if (["primitive", "data", "unknown", "unread", "native"].includes(thing.kind)) return this.add(into, thing);
      if (thing.kind === "map")
        return this.add(into, this.pair((pair ??= this.make("array")), this.keysOf(thing), thing.loose));
      // Its own iterator may hand out anything that it can reach.
      this.escapeThing(thing, span);
      this.add(into, this.unknown);
    });
    return into;
  }

  keysOf(map: Thing): Cell {
    return this.field(map, `${SYMBOL}keys`);
  }

  pair(pair: Thing, first: Cell, second: Cell): Thing {
    this.flow(first, this.field(pair, "0"));
    this.flow(second, this.field(pair, "1"));
    return pair;
  }

  /** What `await` makes of `values`. */
  awaited(values: Cell, span: Span): Cell {
    const settled = new Cell();
    const pending = this.union(values);
    this.watch(pending, (thing) => {
      if (thing.kind === "promise") return this.flow(thing.loose, pending);
      this.add(settled, thing);
      if (thing.kind !== "record" && thing.kind !== "instance") return;
      if (thing.owner?.site?.kind === "class" && thing.owner.site.model?.fields?.includes("promised"))
        return this.flow(this.field(thing, "promised"), pending);
      this.watch(this.thenOf(thing), (method) => {
        if (method.kind !== "function") return;
        this.escapeThing(method, span);
        this.add(settled, this.unknown);
      });
    });
    return settled;
  }

  private thenOf(thing: Thing): Cell {
    const known = this.thens.get(thing);
    if (known) return known;
    const then = this.union(this.field(thing, "then"));
    this.thens.set(thing, then);
    if (thing.inherits) this.watch(thing.inherits, (parent) => this.flow(this.thenOf(parent), then));
    return then;
  }

  /** Copies own properties, as a spread does. */
  copy(sources: Cell, target: Thing): void {
    this.watch(sources, (source) => {
      if (["primitive", "data", "unknown", "unread", "native", "api"].includes(source.kind))
        return this.add(target.loose, source);
      if (source.kind === "builtin")
        return this.add(target.loose, isEnvironment(source) ? this.primitive : this.unknown);
      if (source === target) return;
      this.store(target, undefined, source.loose);
      this.eachField(source, (key, cell) => this.store(target, key, cell));
    });
  }
}

/** The methods of a built-in object use one another, and make their results with its constructor. */
const isCalledByBuiltins = ({ kind }: Thing, key = ""): boolean =>
  (COLLECTIONS.has(kind) || kind === "regexp") &&
  (key.startsWith(SYMBOL) || /^(constructor|next|exec|then)$/.test(key));

function hasMethod(builtin: string, key: string): boolean {
  const own = (holder: unknown, name: string): PropertyDescriptor | undefined =>
    Object.getOwnPropertyDescriptor(Object(holder), name);
  const owner = builtin.split(".").reduce<unknown>((holder, name) => own(holder, name)?.value, globalThis);
  return typeof own(owner, key)?.value === "function";
}

/** The model whose function, or object of exports, this is. */
export function libraryOf({ kind, site, signature, owner }: Thing): string | undefined {
  if (site?.kind === "function" && signature?.copy) return modelAt(site.fn.span);
  const made = kind === "instance" ? owner?.site : undefined;
  return made?.kind === "class" && made.name === "Module" ? made.model?.label : undefined;
}

/** Whether a lookup ends at a library model's first class, or its prototype, without the model listing the member. */
function isUnlisted(thing: Thing, key: string): boolean {
  const site = thing.kind === "prototype" ? thing.owner!.site : thing.site;
  const fields = site?.kind === "class" ? site.model?.fields : undefined;
  if (!fields || fields.includes(key) || thing.declares.has(key) || key.startsWith("\0")) return false;
  return !(key in (thing.kind === "class" ? Function.prototype : Error.prototype));
}

/** The fields whose contents do not escape with `thing`. */
export function keptBy(thing: Thing, how: Escape): string[] {
  const kept =
    thing.kind === "instance" && how === "held" ? thing.owner!.parts!.kept?.fields : thing.parts?.kept?.statics;
  return kept ?? [];
}

/** The key that an expression names, if it is a constant. */
export function keyOf(key: Expr): Key {
  if (key.kind === "literal") return String(key.value);
  if (key.kind === "private") return PRIVATE + key.id;
  const isSymbol = key.kind === "get" && key.object.kind === "builtin" && key.object.name === "Symbol";
  return isSymbol && key.key.kind === "literal" ? SYMBOL + String(key.key.value) : undefined;
}

export function keyExpr(key: string, span: Span): Expr {
  if (key.startsWith(PRIVATE)) return { kind: "private", id: key.slice(PRIVATE.length) };
  if (!key.startsWith(SYMBOL)) return { kind: "literal", value: key };
  const name: Expr = { kind: "literal", value: key.slice(SYMBOL.length) };
  return { kind: "get", object: { kind: "builtin", name: "Symbol", span }, key: name, span };
}
