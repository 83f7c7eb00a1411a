// The state at the start of an arbitrary round of a loop.
//
// Sound by induction. A slot keeps its value from before the loop only if a round leaves it unchanged, is
// `first + step * round` only if a round adds exactly `step`, and is otherwise an unknown of a shape that covers
// both its first value and what a round leaves in it. The body is evaluated again until all of that holds.
import { add, multiply, offset, subtract } from "../../smt/arithmetic.js";
import { constant, FALSE, fresh, numberOf, type Term, ZERO } from "../../smt/term.js";
import { describe, type Abstraction, redescribe } from "../data/describe.js";
import { load } from "../data/memory.js";
import { watch } from "../data/races.js";
import { lengthOf, unknown } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import type { Machine } from "../machine.js";
import { concat } from "../values/lists.js";
import { join } from "../values/shapes.js";
import type { Address, HeapObject, Key, List, RegionObject, Shape, Value } from "../values/types.js";
import { idOf, integer, sole } from "../values/value.js";
import { aligned, mapSlots, type Slot, SLOTS, slotsOf } from "./slots.js";
import type { State } from "./state.js";

/** What is known of a slot that changes. */
export interface Changing {
  shape: Shape;
  step?: number;
  /** Of a list's elements: whether rounds only append, or only remove and reorder. */
  appends: boolean;
  shrinks: boolean;
  /** Names its value at the start of a round, unless `step` gives that. */
  handle?: Term;
}

/** One slot on entry to the loop, at the start of a round, and at its end. */
export interface Carried extends Changing {
  readonly first: Slot;
  readonly head: Slot;
  readonly back: Slot;
}

function identical(a: Value, b: Value): boolean {
  const fields = (alt: Value[number]["alt"]): unknown[] =>
    alt.kind === "number" ? [alt.nan, alt.real] : "term" in alt ? [alt.term] : alt.kind === "any" ? [alt.handle] : [];
  const same = (x: Value[number], y: Value[number]): boolean =>
    x.guard === y.guard && idOf(x.alt) === idOf(y.alt) && fields(x.alt).every((field, i) => field === fields(y.alt)[i]);
  return a === b || (a.length === b.length && a.every((each, i) => same(each, b[i]!)));
}

function integerIn(value: Value): Term | undefined {
  const alt = sole(value);
  return alt?.kind === "number" && alt.nan === FALSE && alt.real.sort === "Int" ? alt.real : undefined;
}

export class Widening {
  readonly changing = new Map<Address, Map<Key, Changing>>();
  readonly abstraction: Abstraction;
  private readonly weakUpdates = new Map<Address, Map<Key, Shape>>();
  private readonly varies = { time: false, havoc: false };
  private readonly moving = new Set<Address>();
  /** The regions whose added elements the home has taken over. Each pass makes new ones. */
  private readonly moved = new Set<Address>();
  private grew = false;

  /** `home` is the region for objects that one round makes and a later one can reach. */
  constructor(
    private readonly m: Machine,
    public entry: State,
    private readonly counter: Term,
    private readonly home: Address,
  ) {
    const start = m.nextAddress;
    const forgets = (address: Address): boolean => address >= start && !m.statics.has(address);
    this.abstraction = { forgets, home, onMove: (address) => this.moveHome(address) };
  }

  /** `m.scope` includes the counter. */
  head(): State {
    const { m, entry } = this;
    let { heap } = entry;
    for (const [address, slots] of this.changing) {
      const object = mapSlots(entry.heap.get(address)!, (slot) => this.atHead(slot, slots.get(slot.name)));
      heap = heap.set(address, withTokens(object, slots));
    }
    for (const [address, weakUpdates] of this.weakUpdates) {
      heap = heap.set(address, {
        ...(heap.get(address) as RegionObject),
        weakUpdates: new Map(weakUpdates),
        stamp: m.handle(),
      });
    }
    const time = this.varies.time ? m.fresh("time", "Real") : entry.time;
    return { ...entry, heap, time, havoc: this.varies.havoc ? m.handle() : entry.havoc };
  }

  private atHead(slot: Slot, changing: Changing | undefined): Value | undefined {
    if (!changing) return undefined;
    if (changing.step !== undefined) {
      return integer(add(integerIn(slot.value)!, multiply(constant(changing.step), this.counter)));
    }
    const scope = slot.over ? [...this.m.scope, slot.over] : this.m.scope;
    changing.handle = fresh("carried", "Int", scope, { role: "handle" });
    return slot.role === "size"
      ? integer(lengthOf(changing.handle))
      : unknown(changing.shape, changing.handle, this.home);
  }

  /** Takes in the machine's state at the end of a round that began at `head`. Says whether anything was new. */
  absorb(head: State): boolean {
    const { m } = this;
    this.grew = false;
    if (!m.alive) return false;
    // Describing a value can make it escape, which is one more change to take in.
    for (let seen; seen !== m.state.heap && m.alive;) {
      seen = m.state.heap;
      for (const address of head.heap.differences(seen)) this.absorbObject(address, head);
    }
    for (const field of ["time", "havoc"] as const) {
      if (m.state[field] !== head[field] && !this.varies[field]) this.varies[field] = this.grew = true;
    }
    if (m.state.suspended && !this.entry.suspended) this.restate({ suspended: true });
    return this.grew;
  }

  private restate(fields: Partial<State>): void {
    this.entry = { ...this.entry, ...fields };
    this.grew = true;
  }

  private absorbObject(address: Address, head: State): void {
    const [first, before, after] = [
      this.entry.heap.get(address),
      head.heap.get(address),
      this.m.state.heap.get(address),
    ];
    if (!after) return;
    if (!before) return first ? undefined : this.adopt(address, after);
    const widened = aligned(first!, after);
    if (widened !== first) this.restate({ heap: this.entry.heap.set(address, widened) });
    if (after.kind === "region" && after.stamp !== (before as RegionObject).stamp)
      this.absorbWeakUpdates(address, after, address);

    const [firstSlots, headSlots] = [slotsOf(widened), slotsOf(aligned(before, after))];
    for (const [name, slot] of slotsOf(aligned(after, before))) {
      const atHead = headSlots.get(name)!;
      const unchanged = slot.list ? slot.list === atHead.list : identical(slot.value, atHead.value);
      if (!unchanged || this.changing.get(address)?.has(name))
        this.absorbSlot(address, firstSlots.get(name)!, atHead, slot);
    }
  }

  /** An object of an older region that rounds write to is copied before the loop, so that it can be followed. */
  private adopt(address: Address, { copy }: HeapObject): void {
    if (!copy || copy.of.handle.free.includes(this.counter) || this.abstraction.forgets(copy.of.region)) return;
    const { m } = this;
    const { state } = m;
    m.state = this.entry;
    const contents = { ...load(m, copy.of), copy: { of: copy.of, when: constant(true) } };
    m.state = state;
    this.restate({ heap: this.entry.heap.set(address, contents) });
  }

  private absorbSlot(address: Address, first: Slot, head: Slot, back: Slot): void {
    if (!this.changing.has(address)) this.changing.set(address, new Map());
    const slots = this.changing.get(address)!;
    const [from, to] = [integerIn(head.value), integerIn(back.value)];
    let changing = slots.get(first.name);
    if (!changing) {
      const step = from && to && !first.over ? numberOf(subtract(to, from)) : undefined;
      changing = { shape: describe(this.m, first.value, this.abstraction), step, appends: true, shrinks: true };
      slots.set(first.name, changing);
      this.grew = true;
    }
    const stepped =
      changing.step !== undefined && Number.isSafeInteger(changing.step) && from && to === offset(from, changing.step);
    const next = {
      shape: join(changing.shape, describe(this.m, back.value, this.abstraction)),
      step: stepped ? changing.step : undefined,
      appends: changing.appends && back.list?.prefix === head.list?.prefix,
      shrinks: changing.shrinks && back.list?.pool === head.list?.pool,
    };
    this.grew ||= (Object.keys(next) as (keyof typeof next)[]).some((field) => next[field] !== changing[field]);
    Object.assign(changing, next);
  }

  private absorbWeakUpdates(address: Address, from: RegionObject, fromAddress: Address): void {
    if (from.stamp === ZERO) return;
    if (!this.weakUpdates.has(address)) {
      this.weakUpdates.set(address, new Map((this.entry.heap.get(address) as RegionObject).weakUpdates));
      this.grew = true;
    }
    const weakUpdates = this.weakUpdates.get(address)!;
    for (const [key, shape] of from.weakUpdates) {
      const joined = join(weakUpdates.get(key) ?? [], redescribe(this.m, shape, fromAddress, this.abstraction));
      this.grew ||= joined !== weakUpdates.get(key);
      weakUpdates.set(key, joined);
    }
  }

  /** What was true of an object or region by its address has to stay true of its new home. */
  private moveHome(address: Address): void {
    const { m, home } = this;
    const object = m.peek(address)!;
    if (m.shared.has(address)) m.shared.add(home);
    const watched = m.watched.get(address);
    if (watched) for (const site of [object.site, ...watched.through]) watch(m, home).through.add(site);
    if (object.kind !== "region" || this.moving.has(address)) return;
    this.moving.add(address);
    this.absorbWeakUpdates(home, object, address);
    if (!this.moved.has(address) && object.weakUpdates.get(PLACES.elements)?.length) {
      const target = m.peek(home) as RegionObject;
      m.put(home, { ...target, added: target.added && object.added && concat(target.added, object.added) });
    }
    this.moved.add(address);
    this.moving.delete(address);
  }
}

/** A list that rounds do more to than append, or than remove, must not look that way to an enclosing loop. */
function withTokens(object: HeapObject, slots: Map<Key, Changing>): HeapObject {
  const elements = slots.get(SLOTS.elements);
  if (!elements) return object;
  const renewed = (list: List): List => ({
    ...list,
    prefix: elements.appends ? list.prefix : {},
    pool: elements.shrinks ? list.pool : {},
  });
  if (object.kind === "list") return { ...object, list: renewed(object.list) };
  if (object.kind === "region") return { ...object, added: object.added && renewed(object.added) };
  return object.kind === "table" ? { ...object, keys: renewed(object.keys) } : object;
}
