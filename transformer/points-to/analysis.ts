// The whole-program index: which objects each variable may hold, and which of them anything may change.
// Every question errs towards "it may change" and "it may be code".
import type { DataType } from "../../runtime/data-type.js";
import type { ModuleFacts } from "../ir/module-facts.js";
import type { Expr, GlobalId, Span } from "../ir/nodes.js";
import { reachable } from "../reachable.js";
import { Cell, type Key, PRIVATE, type Signature, spanOf, SYMBOL, type Thing, type Variable } from "./graph.js";
import { Heap } from "./heap.js";
import { changeInModelled, isModelInstance } from "./models.js";
import { Reader } from "./reader/index.js";
import type { World } from "./reader/scope.js";

/** `at` is absent where the index has lost track of a value, as opposed to seeing it changed. */
export interface Change {
  at?: Span;
}

export interface Module {
  facts: ModuleFacts;
  /** Its exports are `unread` elsewhere, so what becomes of them is not followed. */
  isUnread: boolean;
}

const NOWHERE: Span = { file: "", start: 0, length: 0, line: 1, column: 1 };

export class Analysis implements World {
  readonly heap = new Heap();
  readonly modules = Object.assign(new Cell(), { isList: true });
  readonly signatures: Signature[] = [];
  readonly records: Thing[] = [];
  /** The global that each initialiser belongs to. */
  readonly initialised = new Map<Expr | undefined, GlobalId>();
  private readonly variables = new Map<GlobalId, Variable>();
  private readonly unreadThings = new Map<string, Thing>();

  constructor(modules: Module[]) {
    const { heap } = this;
    heap.onOverflow = (thing) => heap.later(() => heap.escapeThing(thing, spanOf(thing) ?? NOWHERE));
    for (const { model, members } of modules.flatMap(({ facts }) => facts.accountsFor ?? []))
      heap.accountedFor.set(model, [...(heap.accountedFor.get(model) ?? []), ...members]);
    for (const module of modules) this.read(module);
    // A summary may mention a global that its dependency no longer has.
    const declared = new Set(modules.flatMap(({ facts }) => facts.globals.map(({ id }) => id)));
    for (const [id, variable] of this.variables) {
      if (!declared.has(id) && !variable.isLocal) heap.add(variable.cell, heap.unknown);
    }
    heap.solve();
    // What no call in the program supplies comes from outside it.
    for (const { params, rest, self } of this.signatures) {
      for (const cell of [...params, rest, self]) if (cell?.things.length === 0) heap.add(cell, heap.unsupplied);
    }
    heap.solve();
    for (const { facts } of modules) this.conclude(facts);
  }

  global(id: GlobalId): Variable {
    let variable = this.variables.get(id);
    if (!variable) this.variables.set(id, (variable = { cell: new Cell() }));
    return variable;
  }

  /** Nothing if the index has never met the variable. */
  known(id: GlobalId): Variable | undefined {
    return this.variables.get(id);
  }

  unread(source: string): Thing {
    if (!this.unreadThings.has(source))
      this.unreadThings.set(source, Object.assign(this.heap.make("unread"), { name: source }));
    return this.unreadThings.get(source)!;
  }

  /**
   * A change to anything that can be reached from `roots`. A top-level class answers for itself.
   * With `isStrict`, a change that is part of making an object counts too.
   */
  changeIn(roots: Iterable<Thing>, isStrict = false): Change | undefined {
    const reached = new Set(roots);
    const reach = (cell?: Cell): void => cell?.things.forEach((thing) => reached.add(thing));
    for (const thing of reached) {
      if (thing.parts?.id !== undefined || ["primitive", "data", "builtin"].includes(thing.kind)) continue;
      if (isModelInstance(thing)) {
        const change = changeInModelled(thing);
        if (change) return change;
        continue;
      }
      const built = isStrict && thing.kind !== "instance" ? first(thing.builds) : undefined;
      const change = built ? { at: built } : this.changeOf(thing);
      if (change) return change;
      for (const cell of [thing.loose, ...thing.fields.values()]) reach(cell);
      if (thing.kind === "record" || thing.kind === "class") reach(thing.inherits);
      if (thing.owner && (thing.kind === "instance" || thing.owner.parts?.id === undefined)) reached.add(thing.owner);
      for (const part of [thing.parts?.prototype, thing.parts?.construct]) if (part) reached.add(part);
      for (const { cell, assignedAt } of thing.signature?.captures ?? []) {
        if (assignedAt) return { at: assignedAt };
        reach(cell);
      }
    }
    return undefined;
  }

  /** A change to the thing itself. With `null`, its escape is not taken for one. */
  changeOf(thing: Thing, escapedAt = thing.escapedAt as Span | undefined | null): Change | undefined {
    const { kind, name } = thing;
    if (kind === "unknown" || kind === "iterator" || (kind === "regexp" && name.includes("y"))) return {};
    const at =
      first(thing.writes) ?? (thing.isStateless || thing.protection ? undefined : escapedAt) ?? this.blindWrite(thing);
    return at && { at };
  }

  /** A write that may land on the property `key` of `thing`. */
  writeTo(thing: Thing, key: string): Span | undefined {
    if (!key.startsWith(PRIVATE)) return thing.writes.get(key) ?? thing.writes.get(undefined) ?? thing.escapedAt;
    return thing.writes.get(key) ?? (thing.escapedAt && this.heap.unknown.writes.get(key));
  }

  /** The same where the door checks the property, so that only what could change it during a run counts. */
  reassignmentOf(thing: Thing, key: string): Span | undefined {
    const blind = thing.escapedAt && this.heap.blindWrites.get(key);
    const other =
      key.startsWith(PRIVATE) || thing.protection
        ? undefined
        : (thing.writes.get(undefined) ?? (thing.parts ? undefined : thing.unreadAt));
    return thing.writes.get(key) ?? other ?? (thing.protection ? undefined : blind);
  }

  /** Whether `roots` hold only data. Where the index has lost track the declared type decides, and is `believed`. */
  isInert(roots: Iterable<Thing>, type: DataType): boolean | "believed" {
    const { heap } = this;
    const reached = new Set(roots);
    for (const thing of reached) {
      if (["function", "class", "prototype", "builtin", "api", "unread", "iterator", "promise"].includes(thing.kind))
        return false;
      if (thing.isExotic) return false;
      if (thing.kind === "instance" ? hasMembers(thing.owner!) : thing.declares.size > 0 || thing.inherits)
        return false;
      for (const cell of [thing.loose, ...thing.fields.values()]) cell.things.forEach((inner) => reached.add(inner));
    }
    const isLost = [heap.unknown, heap.somePrototype, heap.unsupplied].some((thing) => reached.has(thing));
    if (!isLost && !reached.has(heap.data)) return true;
    const isCode = ({ kind }: Thing): boolean => !["primitive", "data", "parsed"].includes(kind);
    const mayHideCode = isLost || [...heap.storedInData.things].some(isCode);
    const written = JSON.stringify(type);
    const isData = !/"kind":"(opaque|effect)"/.test(written) && !(mayHideCode && written.includes('"kind":"unknown"'));
    return isData && "believed";
  }

  /** A write through an unknown reference that may be to a function or a class. */
  private blindWrite(thing: Thing): Span | undefined {
    const { unknown, somePrototype } = this.heap;
    if (thing.kind === "function" && thing.escapedAt) {
      const reads = [...(thing.reads ?? [])].filter((key) => key === undefined || !(key in Function.prototype));
      return writeAmong(unknown, reads);
    }
    const isReachable =
      thing.kind === "prototype" && [...thing.owner!.parts!.instances.things].some((each) => each.escapedAt);
    return isReachable ? writeAmong(somePrototype, [...thing.declares.keys()]) : undefined;
  }

  private read({ facts, isUnread }: Module): void {
    const { heap } = this;
    for (const { id, init } of facts.globals) {
      const { cell } = this.global(id);
      const value = init && new Reader(this).value(init);
      if (value) heap.flow(value, cell);
      if (init?.kind === "call" || init?.kind === "invoke") this.initialised.set(init, id);
      if (id !== facts.module || !value || init.kind !== "object") continue;
      for (const thing of value.things) thing.protection = "sealed";
      heap.flow(value, this.modules);
      if (isUnread) heap.escape(value, init.span);
    }
    for (const statement of facts.statements) new Reader(this).value(statement);
    for (const { id, members } of facts.namespaces) {
      heap.watch(this.global(id).cell, (thing) => {
        for (const { name, id: member } of members) heap.readFrom(thing, name, this.global(member).cell);
      });
    }
  }

  private conclude({ globals, namespaces }: ModuleFacts): void {
    for (const { id, isClass } of globals) {
      const { cell, assignedAt } = this.global(id);
      const [only, other] = cell.things;
      if (isClass && !assignedAt && !other && only?.parts) only.parts.id = id;
    }
    for (const { id, members } of namespaces) {
      for (const thing of this.global(id).cell.things) {
        const escapedAt = thing.protection || thing.signature ? undefined : thing.escapedAt;
        for (const { name, id: member } of members) {
          this.global(member).assignedAt ??= thing.writes.get(name) ?? thing.writes.get(undefined) ?? escapedAt;
        }
      }
    }
  }
}

/** A class and its ancestors, nearest first. */
export function ancestry(start: Thing): Thing[] {
  return [...reachable([start], (thing) => thing.inherits?.things ?? [])];
}

/** Printing an instance asks its class for its name, and whether that is one. */
function hasMembers(start: Thing): boolean {
  const isAsked = (key: Key): boolean => key === undefined || key === "name" || key.startsWith(SYMBOL);
  return ancestry(start).some(
    ({ parts, declares }) =>
      !parts || parts.prototype.declares.size + parts.prototype.writes.size > 0 || [...declares.keys()].some(isAsked),
  );
}

function first(changes: ReadonlyMap<Key, Span>): Span | undefined {
  return changes.values().next().value;
}

function writeAmong(thing: Thing, keys: Key[]): Span | undefined {
  if (keys.length === 0) return undefined;
  if (keys.includes(undefined)) return first(thing.writes);
  return [...keys, undefined].map((key) => thing.writes.get(key)).find((span) => span !== undefined);
}
