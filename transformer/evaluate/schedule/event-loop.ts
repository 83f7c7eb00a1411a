// JavaScript's event loop, for one run with known values. Its tasks really take turns, so a race comes out as it would.
//
// The schedule is one that JavaScript allows: jobs run in the order in which they were queued, and each effect and
// each timer has a turn of its own, once no job is left. No proof rests on this file.
import { constant, FALSE, numberOf, type Term, TRUE } from "../../smt/term.js";
import { resolve } from "../data/memory.js";
import { bindArguments, newFrame } from "../language/functions.js";
import { getKey } from "../language/read.js";
import { type Machine, REGIONS } from "../machine.js";
import type { Schedule } from "../mode.js";
import { inPrelude } from "../prelude.js";
import type { Closure, List, Pending, Value } from "../values/types.js";
import { NOTHING, only, sole } from "../values/value.js";
import { type Coroutine, land, resumable, type Settlement, Unschedulable } from "./coroutines.js";

/** Between two turns, so that each call that gives no promise can have a time of its own. */
const TURN = 2 ** 14;
const TURNS_PER_MS = 16;

type Reaction = (settlement: Settlement) => void;

interface Future {
  settlement?: Settlement;
  readonly reactions: Reaction[];
}

export class EventLoop implements Schedule {
  private readonly futures = new Map<Term, Future>();
  private jobs: (() => void)[] = [];
  /** By their times, which `due` has in order. */
  private readonly turns = new Map<number, () => void>();
  private readonly due: number[] = [];

  constructor(private readonly m: Machine) {}

  reserve(ms: number): Term {
    const now = Math.ceil(this.m.state.time.high / TURN);
    let time = (now + Math.ceil(ms * TURNS_PER_MS)) * TURN;
    while (this.turns.has(time)) time += TURN;
    this.turns.set(time, () => {});
    this.due.splice(this.due.findLastIndex((other) => other < time) + 1, 0, time);
    return constant(time);
  }

  pending(): Value {
    const { m } = this;
    const identity = m.identity();
    this.futures.set(identity, { reactions: [] });
    const future = { settles: FALSE, fulfils: FALSE, value: NOTHING, error: NOTHING, time: m.state.time };
    return only({ kind: "promise", identity, ...future, tasks: [] });
  }

  settle(promise: Value, { fulfils, value }: Settlement): void {
    const own = this.futureOf(sole(promise) as Pending);
    const inner = fulfils ? this.promiseIn(value) : undefined;
    if (inner) this.queue(() => this.when(inner, (settlement) => this.end(own, settlement)));
    else this.end(own, { fulfils, value });
  }

  start(closure: Closure, self: Value, args: List): Value {
    const { m } = this;
    // The runtime takes turns of its own around a nested entry.
    if (closure.fn.guarded && m.activations.length > 0) throw new Unschedulable();
    const promise = this.pending();
    const own = inPrelude(closure.fn.span) ? [] : [{ closure, decisions: -1, from: m.span }];
    const activations = [...m.activations, ...own];
    const body = this.bodyOf(closure, self, args);
    let { span } = m;
    const resume = (given?: Settlement): void => {
      const outer = { jumps: m.jumps, activations: m.activations, span: m.span };
      Object.assign(m, { jumps: [], activations, span });
      const step = body.next(given!);
      span = m.span;
      Object.assign(m, outer);
      if (step.done) return this.settle(promise, step.value);
      const awaited = this.promiseIn(step.value);
      if (awaited) this.when(awaited, resume);
      else this.queue(() => resume({ fulfils: true, value: step.value }));
    };
    resume();
    return promise;
  }

  /** Runs until `result` has settled, and ends as it did. The path ends if it never does, or after so many steps. */
  finish(result: Value, steps = Infinity): Value {
    const { m } = this;
    const promise = this.promiseIn(result);
    if (!promise) return result;
    const future = this.futureOf(promise);
    for (let next = 0; this.isKnown() && !future.settlement;) {
      if (m.count.steps > steps) m.narrow(FALSE);
      else if (next < this.jobs.length) this.jobs[next++]!();
      else {
        [this.jobs, next] = [[], 0];
        this.takeTurn();
      }
    }
    const { fulfils, value = NOTHING } = future.settlement ?? {};
    return fulfils ? value : m.jump({ kind: "throw", value });
  }

  private takeTurn(): void {
    const time = this.due.shift();
    if (time === undefined || time < this.m.state.time.high) return this.m.narrow(FALSE);
    this.m.update({ time: constant(time) });
    this.turns.get(time)!();
  }

  private *bodyOf(closure: Closure, self: Value, args: List): Coroutine<Settlement> {
    const { m } = this;
    const frame = newFrame(closure);
    bindArguments(m, closure.fn, self, args, frame);
    yield* resumable(m, closure.fn.body, frame);
    const value = land(m, (jump) => jump.target === frame.env);
    if (m.alive || m.jumps.length === 0) return { fulfils: true, value };
    return { fulfils: false, value: land(m, () => true, NOTHING) };
  }

  /** The run is followed no further once its course depends on a value that is not known. */
  private isKnown(): boolean {
    if (this.m.state.path.term !== TRUE) this.m.narrow(FALSE);
    return this.m.alive;
  }

  private queue(job: () => void): void {
    if (this.isKnown()) this.jobs.push(job);
  }

  private end(future: Future, settlement: Settlement): void {
    if (!this.isKnown()) return;
    future.settlement = settlement;
    for (const reaction of future.reactions.splice(0)) this.queue(() => reaction(settlement));
  }

  private when(promise: Pending, reaction: Reaction): void {
    const { settlement, reactions } = this.futureOf(promise);
    if (settlement) this.queue(() => reaction(settlement));
    else reactions.push(reaction);
  }

  /** A promise that was made elsewhere, as an effect's is, says when and how it settles. */
  private futureOf({ identity, settles, fulfils, value, error, time }: Pending): Future {
    if (this.futures.has(identity)) return this.futures.get(identity)!;
    const [future, at] = [{ reactions: [] }, numberOf(time) ?? NaN];
    this.futures.set(identity, future);
    const end = (): void => this.end(future, { fulfils: fulfils === TRUE, value: fulfils === TRUE ? value : error });
    if (settles !== TRUE || fulfils.op !== "const" || !this.turns.has(at)) throw new Unschedulable();
    if (at <= this.m.state.time.high) end();
    else this.turns.set(at, end);
    return future;
  }

  private promiseIn(value: Value): Pending | undefined {
    const { m } = this;
    if (!m.alive) return undefined;
    const alts = resolve(m, value);
    const alt = sole(alts);
    if (alt?.kind === "promise") return alt;
    const isThenable = ({ alt }: Value[number]): boolean => {
      if (alt.kind === "data") return alt.region === REGIONS.escaped || !alt.shape.declared;
      const object = alt.kind === "ref" ? m.peek(alt.address) : undefined;
      if (object?.kind !== "record") return alt.kind === "promise" || alt.kind === "ambient";
      return "overridden" in object || sole(getKey(m, only(alt), constant("then")))?.kind !== "undefined";
    };
    if (alts.some(isThenable)) throw new Unschedulable();
    return undefined;
  }
}
