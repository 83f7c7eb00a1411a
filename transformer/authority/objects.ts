// What may be run by using a value: by reading or writing a property, converting it, or handing it over.
//
// Sound because a run that gets hold of a function is taken to call it, so only the objects that lead to one have to
// be followed; and every way in which JavaScript looks into an object is here.
import type { GlobalId } from "../ir/nodes.js";
import { memoised } from "../memoised.js";
import { CALLS_RECEIVER, HARMLESS, LIBRARY, METHODS, MIXED, REFLECTIVE } from "./allowlist.js";
import { Cell, Holder, type Key, PRIVATE, type Site, SYMBOL, type Thing, union } from "./things.js";

export const UNREAD: Thing = { kind: "unread" };
export const COMPILER: Thing = { kind: "compiler" };
export const COMPILED: Thing = { kind: "compiled" };

const WRAP_IT = "It could act unseen: wrap what you need of it in an effect of a trusted layer.";

/** JavaScript calls these by itself. */
const SYMBOLS = "toPrimitive toStringTag hasInstance split replace match matchAll search".split(" ");
const HOOKS = ["toString", "toLocaleString", "valueOf", "toJSON", ...SYMBOLS.map((name) => SYMBOL + name)];
const PRINTED = { object: ["stack", "constructor"], function: ["name"], collection: [] };
const PROTOCOLS = { await: ["then"], iterate: [`${SYMBOL}iterator`, `${SYMBOL}asyncIterator`, "next", "return"] };

export abstract class Objects {
  /** Every primitive, and all plain data from outside the run. */
  readonly data = new Holder("collection");
  readonly justData = new Cell(this.data);
  private readonly partOfThrown = memoised((name: Key): Thing => ({ kind: "thrown", name }));
  readonly thrown = new Cell(this.data, this.partOfThrown(undefined));
  /** The names that a run may look up on a class of the program. */
  readonly names = new Set<Key>();
  readonly environment: Site[] = [];
  private readonly exposed = memoised((_how: string) => new Set<Thing>());

  abstract global(id: GlobalId): Cell;
  abstract call(site: Site, callees: Cell, self: Cell, args: Cell): Cell;
  abstract refuse(site: Site, construct: string, instead: string): void;

  readonly method = memoised((name?: string): Thing => ({ kind: "method", name }));
  readonly builtin = memoised((name: string): Thing => {
    const isAllowed = (HARMLESS.test(name) || MIXED.test(name)) && !REFLECTIVE.test(name.split(".").at(-1)!);
    return isAllowed ? { kind: "builtin", name } : { kind: "ambient", construct: `\`${name}\``, instead: WRAP_IT };
  });

  /** A value that a run gets hold of, and so may call. */
  obtained(site: Site, cell: Cell): Cell {
    return site.inRun ? cell.watch((thing) => thing instanceof Holder && thing.activate?.(site)) : cell;
  }

  /** Any use of a thing beyond holding it and comparing it. */
  touch(site: Site, thing: Thing): Thing {
    if (thing.kind === "ambient") this.refuse(site, thing.construct, thing.instead);
    if (thing.kind === "builtin" && thing.name!.includes("process")) this.refuse(site, `\`${thing.name}\``, WRAP_IT);
    return thing;
  }

  /** With `assigned`, the lookup is for a write, and runs setters. */
  read(site: Site, holders: Cell, key: Key, self = holders, assigned?: Cell): Cell {
    const [found, chain] = [new Cell(), holders.pipe(new Cell())];
    const mayBeConstructor = key === undefined || key === "constructor";
    // An error's stack is made from these when it is first read.
    if (key === "stack") for (const it of ["name", "message"]) this.expose(site, this.read(site, self, it), "convert");
    chain.watch((thing) => {
      if (mayBeConstructor && thing.kind !== "object" && thing.kind !== "collection") found.add(COMPILER);
      if (thing.kind === "thrown")
        return this.thrown.pipe(found, ({ kind }) => kind !== "thrown").add(this.partOfThrown(key));
      if (!(thing instanceof Holder)) return assigned || found.add(this.ofBuiltin(site, thing, key));
      if (site.inRun && thing.declares) this.names.add(key);
      if (key === "reason" && thing.kind === "collection" && thing !== this.data) this.thrown.pipe(found);
      this.stored(site, key === undefined ? thing.all : thing.member(key), self, found, assigned);
      if (key !== undefined && !key.startsWith(PRIVATE))
        this.stored(site, this.underComputed(thing, key), self, found, assigned);
      if (key === undefined || !thing.declares?.has(key)) thing.parents.pipe(chain);
      if (key === undefined || key === "__proto__") thing.parents.pipe(found);
      if (mayBeConstructor || key === "__proto__") found.add(this.method(undefined));
      else if (METHODS[thing.kind].has(key)) found.add(this.method(key));
      return thing === this.data && found.add(thing);
    });
    return assigned ? found : this.obtained(site, found);
  }

  /** What a computed key may have stored under `key`. Built-ins that one found are only looked for under another. */
  private underComputed({ kind, loose }: Holder, key: string): Cell {
    if (/^\d/.test(key)) return loose;
    if (kind === "collection" && METHODS.collection.has(key)) return new Cell();
    return loose.pipe(new Cell(), (thing) => !["method", "compiler", "compiled"].includes(thing.kind));
  }

  private ofBuiltin(site: Site, thing: Thing, key: Key): Thing {
    const isForwarded = key !== undefined && CALLS_RECEIVER.test(key);
    // What was taken for compiled text may be a descriptor that holds the constructor.
    if (thing === COMPILED && key === "value") return COMPILER;
    if (thing === COMPILER || thing === COMPILED) return isForwarded || key === undefined ? thing : this.data;
    if (thing.kind !== "builtin" && thing.kind !== "method") return this.touch(site, thing);
    if (thing.name?.startsWith(LIBRARY)) return thing;
    if (thing.name?.endsWith("process.env")) {
      this.environment.push(site);
      return this.data;
    }
    const { name = "Object" } = thing;
    if (!REFLECTIVE.test(key ?? "") && (!MIXED.test(name) || thing.kind === "method" || METHODS.function.has(key!))) {
      if (isForwarded || key === undefined) return this.method(key);
      // `Array.prototype.map` is known by its last name, so that no path grows for ever.
      if (thing.kind === "method" || name.includes("."))
        return METHODS.collection.has(key) ? this.method(key) : this.data;
      return HARMLESS.test(`${name}.${key}`) ? this.builtin(`${name}.${key}`) : this.data;
    }
    const member = this.builtin(`${name}.${key ?? "*"}`);
    return member.kind === "ambient" ? this.touch(site, member) : member;
  }

  /** Adds the values of the properties in `cell` to `found`. */
  private stored(site: Site, cell: Cell, self: Cell, found: Cell, assigned?: Cell): Cell {
    cell.watch((thing) => {
      if (thing.kind === "field") this.global(thing.global).pipe(found);
      else if (!("code" in thing)) found.add(thing);
      else if ((thing.kind === "setter") === !!assigned)
        this.call(site, thing.code, self, assigned ?? new Cell()).pipe(found);
    });
    return found;
  }

  write(site: Site, holders: Cell, key: Key, value: Cell): void {
    this.read(site, holders, key, holders, value);
    holders.watch((thing) => {
      if (this.touch(site, thing) === UNREAD) this.expose(site, value, "hand over");
      if (thing.kind === "builtin" || (thing instanceof Holder && thing.isSetting))
        this.refuse(site, "a write to a built-in, or to a trusted layer's variable", "Use a variable of your own.");
      if (!(thing instanceof Holder)) return;
      value.pipe(thing.member(key));
      if (key === "__proto__" || (key === undefined && thing.kind === "object")) value.pipe(thing.parents);
    });
  }

  /** The values of own properties, as a spread takes them. */
  contents(site: Site, holders: Cell): Cell {
    const found = new Cell(this.data);
    holders.watch((thing) => {
      this.touch(site, thing);
      if (thing instanceof Holder) this.stored(site, thing.all, new Cell(thing), found);
      else if (thing.kind !== "builtin") found.add(thing);
      else if (MIXED.test(thing.name!) && !thing.name!.endsWith(".env")) found.add(this.builtin(`${thing.name}.*`));
    });
    return this.obtained(site, found);
  }

  /** What their getters give, inherited ones too. A built-in may read options from any object, by any name. */
  runGetters(site: Site, holders: Cell): Cell {
    const [chain, getters] = [holders.pipe(new Cell(), ({ kind }) => kind === "object"), new Cell()];
    chain.watch((it) => it instanceof Holder && [it.parents.pipe(chain), it.all.pipe(getters, (of) => "code" in of)]);
    return this.stored(site, getters, holders, new Cell());
  }

  /** What a loop or an `await` takes out of each. A promise is a collection of what it comes to. */
  unwrap(site: Site, values: Cell, how: keyof typeof PROTOCOLS): Cell {
    const [sources, resolve] = [values.pipe(new Cell()), new Holder("collection")];
    const found = how === "await" ? sources : resolve.loose;
    resolve.loose.pipe(found);
    sources.watch((thing) => {
      if (thing.kind === "collection") return this.stored(site, thing.all, values, found);
      const isText = thing.kind === "builtin" && thing.name!.endsWith(".env");
      if (!(thing instanceof Holder)) return [this.touch(site, thing), isText || found.add(thing)];
      const results = this.callHooks(site, thing, PROTOCOLS[how], new Cell(resolve));
      results.pipe(sources);
      return how === "iterate" && this.read(site, results, "value").pipe(found);
    });
    return this.obtained(site, found);
  }

  /**
   * `convert` runs the hooks of each value; `inspect` also those of its class and all that it holds, as cloning does;
   * `search` also the getters that it inherits, as printing or a library may.
   * Code that is not read may keep what is handed over, and call all that it can reach from it, in any run.
   */
  expose(from: Site, values: Cell, how: "convert" | "inspect" | "search" | "hand over"): void {
    const site = how === "hand over" ? { ...from, inRun: true } : from;
    const done = this.exposed(`${how} ${site.inRun}`);
    values.watch((holder) => {
      if (!(holder instanceof Holder) || done.has(holder)) return this.touch(site, holder);
      done.add(holder);
      const [self, unread, inner] = [new Cell(holder), new Cell(UNREAD), new Cell()];
      this.expose(site, inner, how);
      if (holder.kind === "collection") holder.loose.pipe(inner);
      else this.callHooks(site, holder, HOOKS, this.justData).pipe(inner);
      const isDeep = how === "inspect" || how === "search";
      if (isDeep && holder.kind !== "function") this.stored(site, holder.all, self, inner);
      if (how === "search" && holder.kind === "object")
        union(holder.parents, this.runGetters(site, self)).pipe(inner, (it) => it !== this.data);
      for (const key of isDeep ? PRINTED[holder.kind] : [])
        this.read({ ...site, inRun: site.inRun && key !== "constructor" }, self, key).pipe(inner);
      if (how !== "hand over" || holder === this.data) return;
      if (holder.declares) this.names.add(undefined);
      holder.loose.add(UNREAD);
      holder.parents.pipe(inner);
      for (const cell of [holder.all, ...holder.members.values()])
        for (const assigned of [undefined, unread]) this.stored(site, cell, self, inner, assigned);
      if (holder.activate) this.call(site, self, unread, unread).pipe(inner);
    });
  }

  private callHooks(site: Site, holder: Holder, names: string[], args: Cell): Cell {
    const [self, hooks] = [new Cell(holder), new Cell()];
    for (const name of names)
      this.read(site, self, name).pipe(hooks, ({ kind }) => kind === "function" || kind === "compiled");
    return this.call(site, hooks, self, args);
  }
}
