// Abstract values, and the cells that they flow through. A cell only ever gains things, and may gain one mark.
//
// A mark says that the source has a hand in which value the cell holds. It does not say so of what is inside an object.
import type { DataType } from "../../runtime/data-type.js";
import { Growing, later } from "../cells.js";
import type { CallTypes, GlobalId, Span } from "../ir/nodes.js";

export interface Step {
  readonly span: Span;
  readonly says?: string;
}

/** How a mark got somewhere, last step first. */
export interface Trail extends Step {
  readonly before?: Trail;
}

/** Where something is done, and what becomes of its failure. */
export interface Site {
  readonly span: Span;
  /** Marked if the source has a hand in whether, or how often, it is done. */
  readonly pc: Cell;
  readonly thrown: Cell;
  /** To be marked if the source has a hand in whether it throws. */
  readonly fails: Cell;
  /** The run may go on after it has thrown. */
  readonly isCaught: boolean;
  /** A promise that it gives is awaited before anything else happens. */
  readonly isAwaited?: boolean;
  /** The calls that it is inside. */
  readonly stack?: Frame;
  /** In a run that the claim is about, and not in another or as a module loads: to be marked if the source gets to the sink. */
  readonly sink?: Cell;
  readonly isLoading?: boolean;
  /** In a callback of code that is not read: the object that stands for what that makes. */
  readonly box?: Obj;
  /** In a run that is judged: to be filled if the entry's own body is begun again, by recursion. */
  readonly reentered?: Cell;
  readonly moment?: Moment;
}

/** The point of the entry's own body that something comes of. It is not done before the run gets there. */
export interface Moment {
  /** How many calls the body has awaited by then, outside loops. */
  readonly index: number;
  /** Outside loops: the body's own frame. */
  readonly frame?: Frame;
}

export interface Frame {
  readonly callee: Obj;
  readonly call: Call;
  readonly outer?: Frame;
}

export interface Call {
  readonly site: Site;
  readonly self: Cell;
  /** The arguments before the first spread, and all from there on. */
  readonly listed: readonly Cell[];
  readonly spread: Cell;
  readonly result: Cell;
  /** There is no spread. */
  readonly isListed?: boolean;
  /** The callee was read from `self`. */
  readonly isInvoked?: boolean;
  readonly isNew?: boolean;
  /** What a client's declarations say of it. `prototypes` are those of the entities that it may give. */
  readonly types?: CallTypes;
  readonly prototypes?: Cell;
}

/** Code that is not read. It may do anything with what it has, but for what these rule out. */
export interface Foreign {
  readonly logs?: boolean;
  /** What it makes is more of the same. */
  readonly isLibrary?: boolean;
  readonly keepsNothing?: boolean;
  readonly changesNoArgument?: boolean;
  /** Its errors show only its arguments. */
  readonly quotesNoReceiver?: boolean;
  /** It may call any function that it can reach, and at any time. */
  readonly callsAnything?: boolean;
  /** For a library: what its results are, if they are not more of the same. */
  readonly makes?: Foreign;
  /** The one object that stands for all of it. */
  readonly memory?: Obj;
}

export type Effect = {
  kind: "effect";
  name?: string;
  span: Span;
  result?: DataType;
  async?: CallTypes["async"];
  holder?: string;
  isClient?: boolean;
};

export type Thing =
  | Obj
  | Effect
  | { kind: "literal"; value: string | number | boolean | null | undefined }
  /** Any string, or one that joins a value of each of `parts`. */
  | { kind: "string"; parts?: readonly Cell[] }
  /** Any number or boolean. */
  | { kind: "scalar" }
  /** `name` is a path from a global or a module. A `method` is one of some built-in prototype, by its name if known. */
  | { kind: "builtin"; name: string }
  | { kind: "method"; name?: string }
  /** These stand only in a property. */
  | { kind: "getter" | "setter"; code: Cell }
  | { kind: "field"; global: GlobalId }
  /** What an object may have under any name but those that it is known to have. */
  | { kind: "rest"; values: Cell; except: ReadonlySet<string> };

export class Cell extends Growing<Thing> {
  trail: Trail | undefined;
  private readonly waiting: ((trail: Trail) => unknown)[] = [];

  /** Calls `then` once, if it ever holds such a thing. */
  once(test: (thing: Thing) => boolean, then: () => unknown): void {
    let isDone = false;
    this.watch((thing) => {
      if (isDone || !test(thing)) return;
      isDone = true;
      then();
    });
  }

  /**
   * Calls `then` once for each sort of thing that it holds, with all of that sort, and its mark. What is made for each
   * thing would have no end in `list = list.filter(test)`.
   */
  bySort(sortOf: (thing: Thing) => unknown, then: (things: Cell, first: Thing) => unknown): void {
    const sorts = new Map<unknown, Cell>();
    this.watch((thing) => {
      const sort = sortOf(thing);
      if (sorts.has(sort)) return sorts.get(sort)!.add(thing);
      const things = this.taint(new Cell(thing));
      sorts.set(sort, things);
      return then(things, thing);
    });
  }

  /** Calls `watcher` once for each object that it ever holds. */
  eachObject(watcher: (object: Obj) => unknown): this {
    return this.watch((thing) => thing instanceof Obj && watcher(thing.ready));
  }

  mark(trail: Trail): void {
    if (this.trail) return;
    this.trail = trail;
    for (const waiter of this.waiting.splice(0)) later(() => waiter(trail));
  }

  /** Passes on its mark. */
  taint(into: Cell, step?: Step): Cell {
    const pass = (before: Trail): void => into.mark(step ? { ...step, before } : before);
    if (this.trail) pass(this.trail);
    else this.waiting.push(pass);
    return into;
  }

  /** Passes on its mark, and its things. */
  pipe(into: Cell, step?: Step): Cell {
    this.watch((thing) => into.add(thing), into);
    return this.taint(into, step);
  }
}

export const union = (...cells: readonly Cell[]): Cell => cells.reduce((into, each) => each.pipe(into), new Cell());

/** All the objects that one place in the code makes, in one chain of calls. Of an `unknown`, not even the kind is known. */
export class Obj {
  private readonly members = new Map<string, Cell>();
  private readonly watchers: ((key: string, member: Cell) => unknown)[] = [];
  /** What is stored under a computed key, or as an element, or is a promise's value. */
  readonly loose = new Cell();
  /** Computed keys, and those of a Map. */
  readonly keys = new Cell();
  readonly rests = new Cell();
  readonly parents = new Cell();
  /** Marked if the source has a hand in which keys it has, or in their order; or in when a promise settles. */
  readonly shape = new Cell();
  /** For a promise or an iterator, as for a site. For any other, `fails` is about a write, as when it may be frozen. */
  readonly thrown = new Cell();
  readonly fails = new Cell();
  /** The names that it certainly has, as it is made. */
  readonly declares = new Set<string>();
  /** Where a write to it goes. Objects from outside may be the same one, so they share those. */
  writesTo: Obj[] = [this];
  /** Fills it in, when it is first looked at. */
  fill?: () => void;
  run?: (call: Call) => void;
  foreign?: Foreign;
  /** For a regular expression that is written out. */
  flags?: string;
  /** For a class's prototype, and nothing else. */
  instances?: Cell;
  /** For a generator that can tell: to be marked if the source has a hand in whether a throw ends a loop over it. */
  abandoned?: Cell;

  constructor(readonly kind: "record" | "function" | "array" | "set" | "map" | "iterator" | "promise" | "unknown") {}

  get ready(): this {
    const { fill } = this;
    this.fill = undefined;
    fill?.();
    return this;
  }

  member(key: string): Cell {
    const known = this.members.get(key);
    if (known) return known;
    const member = new Cell();
    this.members.set(key, member);
    for (const watcher of this.watchers) later(() => watcher(key, member));
    return member;
  }

  declare(key: string, value: Cell): void {
    value.pipe(this.member(key));
    this.declares.add(key);
  }

  /** Calls `watcher` once for each member that it ever has. */
  eachMember(watcher: (key: string, member: Cell) => unknown): void {
    this.ready.watchers.push(watcher);
    for (const [key, member] of this.members) later(() => watcher(key, member));
  }
}
