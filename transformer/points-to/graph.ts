// A flow graph: cells hold the things that a variable, a property or an expression may ever be.
import type { ClassExpr, Expr, GlobalId, Span } from "../ir/nodes.js";

/** A property's name, or nothing for any property but a private one. */
export type Key = string | undefined;

/** Prefixes that keep private names and well-known symbols apart from strings. */
export const PRIVATE = "\0#";
export const SYMBOL = "\0@";

/** The name of a `native` thing that stands, beside `unknown`, for what a package with no summary makes when asked. */
export const FOREIGN = "foreign";

// prettier-ignore
export type Kind =
  | "primitive"
  /** Plain data from outside the program: an entry's argument or an effect's result. */
  | "data"
  /** Anything at all, including every thing that has escaped. */
  | "unknown"
  /** Plain data of no known shape that the program made, as `JSON.parse` does. */
  | "parsed"
  | "record" | "array" | "set" | "map" | "iterator" | "promise" | "regexp"
  | "function" | "class" | "prototype" | "instance"
  /** A Date, a URL or the like: state, but none of the program's things. */
  | "native"
  | "builtin" | "api" | "unread";

/** Most cells hold a thing or two, and there is one for each expression, so only a large one has a set. */
const SMALL_CELL = 8;

const NONE: readonly never[] = [];

/** The first `push` on an array reserves room for sixteen more, which few cells need. */
function appended<T>(list: readonly T[], item: T): readonly T[] {
  if (list.length < 2) return list.length === 0 ? [item] : [list[0]!, item];
  (list as T[]).push(item);
  return list;
}

const EMPTY: ReadonlyMap<never, never> = new Map<never, never>();

/** Few things use all of their tables, so each is one shared empty map until it gets an entry. */
export function withEntry<K, V>(table: ReadonlyMap<K, V>, key: K, value: V): ReadonlyMap<K, V> {
  return (table === EMPTY ? new Map<K, V>() : (table as Map<K, V>)).set(key, value);
}

type Listener = Cell | ((thing: Thing) => void);

export class Cell {
  things: readonly Thing[] = NONE;
  /** How many of `things` the listeners have been told of. */
  told = 0;
  /** Most cells have one listener, which then needs no array. */
  first?: Listener;
  others: readonly Listener[] = NONE;
  queued = false;
  /** It may hold any number of things. */
  isList = false;
  private members?: Set<Thing>;

  has(thing: Thing): boolean {
    return this.members ? this.members.has(thing) : this.things.includes(thing);
  }

  push(thing: Thing): void {
    this.things = this.things.length === 0 ? (thing.single ??= [thing]) : appended(this.things, thing);
    if (this.things.length > SMALL_CELL) (this.members ??= new Set(this.things)).add(thing);
  }

  listen(listener: Listener): void {
    if (this.first) this.others = appended(this.others, listener);
    else this.first = listener;
  }
}

export interface Signature {
  params: Cell[];
  /** The elements of the rest parameter. */
  rest?: Cell;
  self?: Cell;
  result: Cell;
  captures: Variable[];
  /** For a function of a library model, whose own cells are not used: reads it for one of the program's calls. */
  copy?(context: Context): Signature;
}

export interface Variable {
  cell: Cell;
  assignedAt?: Span;
  isLocal?: boolean;
}

export interface ClassParts {
  prototype: Thing;
  instance: Thing;
  /** Its instance and those of its subclasses. */
  instances: Cell;
  /** Itself and its subclasses. */
  classes: Cell;
  construct?: Thing;
  kept?: ClassExpr["kept"];
  /** A decorator may have put another class in its place, which then gets the constructor's arguments. */
  isReplaced?: boolean;
  /** Set for a top-level class. */
  id?: GlobalId;
}

export interface Declared {
  span: Span;
  as: "field" | "value" | "getter" | "setter";
}

/** Stands for every object that one place in the program makes. */
export class Thing {
  fields: ReadonlyMap<string, Cell> = EMPTY;
  /** The fields that hold something, and are not private. */
  filled: ReadonlyMap<string, Cell> = EMPTY;
  /** Changes that may come after a run has seen it. */
  writes: ReadonlyMap<Key, Span> = EMPTY;
  /** Changes made by a constructor, or by the function that made it before that returns. */
  builds: ReadonlyMap<Key, Span> = EMPTY;
  /** The methods, accessors and fields that its class declares on it. */
  declares: ReadonlyMap<Key, Declared> = EMPTY;
  /** The keys whose functions are known to have it as their `this`. */
  watched?: Set<Key>;
  /** What was stored under a computed key, or as an element. */
  readonly loose = new Cell();
  /** `loose` and every field that is not private. */
  readonly all = new Cell();
  /** The cell that holds just this. */
  alone?: Cell;
  /** The contents of every cell that holds just this. */
  single?: readonly Thing[];
  fieldListeners?: ((key: string, cell: Cell) => void)[];
  escapedAt?: Span;
  /** Where it escaped other than as the instance of a class that did; and where `effectFree` code was given it. */
  handedAt?: Span;
  unreadAt?: Span;
  inherits?: Cell;
  signature?: Signature;
  /** For a function, the names that are read from it. */
  reads?: Set<Key>;
  parts?: ClassParts;
  /** For an instance or a prototype. */
  owner?: Thing;
  /** For what a library model makes: the root context of the call. Changes by that call are part of making it. */
  madeIn?: Context;
  name = "";
  /** `sealed`: code that it escapes to cannot change it. `frozen`: nothing can. */
  protection?: "sealed" | "frozen";
  /** The program may hand it to `Object.freeze` or its kin. */
  isLocked?: boolean;
  /** It is a proxy, or a built-in may have given it an accessor or a prototype. */
  isExotic?: boolean;

  constructor(
    readonly kind: Kind,
    readonly site?: Expr,
  ) {}

  /** Whether using it, in any ordinary way, leaves it as it was. A regular expression's `name` is its flags. */
  get isStateless(): boolean {
    return ["function", "api", "unread"].includes(this.kind) || (this.kind === "regexp" && !/[gy]/.test(this.name));
  }
}

/** Past this, a cell gives up on a newcomer: it escapes, and the cell holds `unknown` in its place. */
const MAX_THINGS_IN_CELL = 128;
/** A program that takes more steps than this is finished with far smaller cells, which costs only precision. */
const MAX_PRECISE_STEPS = 3_000_000;
const MAX_THINGS_IN_HURRY = 8;

export class Graph {
  readonly primitive = new Thing("primitive");
  readonly unknown = new Thing("unknown");
  readonly data = new Thing("data");
  /** An argument that no call in the program supplies. It is treated as data, but may be more. */
  readonly unsupplied = new Thing("data");
  /** A prototype or a constructor that was reached from an unknown object. */
  readonly somePrototype = new Thing("unknown");
  onOverflow: (thing: Thing) => void = () => {};
  private steps = 0;
  private cells: Cell[] = [];
  private tasks: (() => void)[] = [];

  /** A cell that holds `thing`, and must never be given anything else. */
  only(thing: Thing): Cell {
    if (!thing.alone) this.add((thing.alone = new Cell()), thing);
    return thing.alone;
  }

  union(...sources: Cell[]): Cell {
    const cell = new Cell();
    for (const source of sources) this.flow(source, cell);
    return cell;
  }

  add(cell: Cell, thing: Thing): void {
    if (cell.has(thing)) return;
    const limit = this.steps > MAX_PRECISE_STEPS ? MAX_THINGS_IN_HURRY : MAX_THINGS_IN_CELL;
    if (cell.things.length >= limit && !cell.isList && thing.kind !== "unknown" && thing.kind !== "primitive") {
      this.onOverflow(thing);
      return this.add(cell, this.unknown);
    }
    cell.push(thing);
    if (!cell.queued) this.cells.push(cell);
    cell.queued = true;
  }

  flow(from: Cell, to: Cell): void {
    if (from === to) return;
    this.steps += 1 + from.told;
    from.listen(to);
    for (let index = 0; index < from.told; index++) this.add(to, from.things[index]!);
  }

  /** Calls `listener` once for each thing that `cell` ever holds. */
  watch(cell: Cell, listener: (thing: Thing) => void): void {
    cell.listen(listener);
    if (cell.told > 0) this.catchUp(listener, cell, cell.told);
  }

  /** Keeps the stack flat, however long a chain of consequences is. */
  later(task: () => void): void {
    this.tasks.push(task);
  }

  make(kind: Kind, site?: Expr): Thing {
    const thing = new Thing(kind, site);
    this.flow(thing.loose, thing.all);
    return thing;
  }

  field(thing: Thing, key: Key): Cell {
    if (key === undefined) return thing.loose;
    let cell = thing.fields.get(key);
    if (!cell) {
      thing.fields = withEntry(thing.fields, key, (cell = new Cell()));
      if (key.startsWith(PRIVATE)) return cell;
      this.flow(cell, thing.all);
      const filled = cell;
      this.watch(filled, () => {
        if (thing.filled.has(key)) return;
        thing.filled = withEntry(thing.filled, key, filled);
        for (const listener of thing.fieldListeners?.slice() ?? NONE) listener(key, filled);
      });
    }
    return cell;
  }

  /** Calls `listener` once for each field of `thing` that is ever filled. */
  eachField(thing: Thing, listener: (key: string, cell: Cell) => void): void {
    (thing.fieldListeners ??= []).push(listener);
    for (const [key, cell] of [...thing.filled]) listener(key, cell);
  }

  solve(): void {
    while (this.cells.length + this.tasks.length > 0) {
      const { cells, tasks } = this;
      this.cells = [];
      this.tasks = [];
      for (const task of tasks) task();
      for (const cell of cells) this.tell(cell);
    }
  }

  private catchUp(listener: (thing: Thing) => void, cell: Cell, count: number): void {
    this.later(() => {
      for (let index = 0; index < count; index++) listener(cell.things[index]!);
    });
  }

  private tell(cell: Cell): void {
    while (cell.told < cell.things.length) {
      const thing = cell.things[cell.told++]!;
      // A listener that is added meanwhile has been given this thing already.
      const count = cell.first ? 1 + cell.others.length : 0;
      this.steps += count;
      for (let index = 0; index < count; index++) {
        const listener = index === 0 ? cell.first! : cell.others[index - 1]!;
        if (listener instanceof Cell) this.add(listener, thing);
        else listener(thing);
      }
    }
    cell.queued = false;
  }
}

/** Past this, receivers share their methods, which costs only precision. */
const MAX_RECEIVERS = 96;

/** The copies of library models' functions that are read for one call that the program makes. */
export class Context {
  /** That of the program's call. */
  readonly root: Context;
  private readonly copies = new Map<Signature, Signature>();
  private readonly byReceiver = new Map<Thing, Context>();

  constructor(root?: Context) {
    this.root = root ?? this;
  }

  copyOf(signature: Signature): Signature {
    if (!this.copies.has(signature)) this.copies.set(signature, signature.copy!(this));
    return this.copies.get(signature)!;
  }

  /** For the methods of one object, so that each part of a schema has only its own values. */
  on(receiver: Thing): Context {
    const { byReceiver } = this.root;
    if (!byReceiver.has(receiver) && receiver.madeIn !== this.root && byReceiver.size < MAX_RECEIVERS)
      byReceiver.set(receiver, new Context(this.root));
    return byReceiver.get(receiver) ?? this;
  }
}

export function spanOf({ site }: Thing): Span | undefined {
  return site?.kind === "function" ? site.fn.span : site && "span" in site ? site.span : undefined;
}
