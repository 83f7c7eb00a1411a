// Recursion of unknown depth, as one arbitrary call.
//
// Sound because that call's arguments cover those of every call, what a recursive call returns or throws covers
// every result, and the calls are treated as tasks that may all interfere with one another.
import { LimitExceeded, LIMITS } from "../../limit.js";
import { FALSE, variable } from "../../smt/term.js";
import { describe, type Abstraction } from "../data/describe.js";
import { overlap } from "../data/races.js";
import { unknown } from "../data/unknown.js";
import { type Machine, REGIONS } from "../machine.js";
import type { Step } from "../trace.js";
import { argument, listOf } from "../values/lists.js";
import { join } from "../values/shapes.js";
import type { Closure, List, Shape, Value } from "../values/types.js";
import { idOf, NOTHING, sole } from "../values/value.js";
import { MAX_ROUNDS, stallIf } from "./loops.js";
import { gather } from "./state.js";
import { beginTask, finishTask, interleave, suspend } from "./tasks.js";

function passedOn(a: Value, b: Value): boolean {
  const [x, y] = [sole(a), sole(b)];
  if (!x || !y) return a === b;
  return x === y || (["ref", "closure", "undefined"].includes(x.kind) && idOf(x) === idOf(y));
}

export function summariseRecursion(
  m: Machine,
  closure: Closure,
  first: { self: Value; args: List },
  runBody: (self: Value, args: List) => Value,
): Value {
  if (closure.fn.rest) return m.refuse("recursion of unknown depth with a rest parameter", "Pass an array instead.");
  overlap(m);
  const inputsOf = (self: Value, args: List): Value[] => [self, ...closure.fn.params.map((_, i) => argument(args, i))];
  const inputs = inputsOf(first.self, first.args);
  const start = m.nextAddress;
  const abstraction: Abstraction = { forgets: (address) => address >= start && !m.statics.has(address) };
  /** By input, for those that are not just passed on; then for what is returned and thrown. */
  const shapes = new Map<number | "return" | "throw", Shape>();
  let grew = false;
  const cover = (at: number | "return" | "throw", value: Value): void => {
    // Describing may hand the first value over, and only the last pass is kept.
    const first = typeof at === "number" ? describe(m, inputs[at]!, abstraction) : [];
    const joined = join(join(shapes.get(at) ?? [], first), describe(m, value, abstraction));
    grew ||= joined !== shapes.get(at);
    shapes.set(at, joined);
  };
  const some = (at: number | "return" | "throw"): Value => unknown(shapes.get(at) ?? [], m.handle(), REGIONS.frozen);
  const elapse = (): void => (closure.fn.async ? suspend(m) : interleave(m));
  const outcome = (): Value => {
    elapse();
    stallIf(m, m.coin);
    if (shapes.has("throw")) m.branch(m.coin(), () => m.jump({ kind: "throw", value: some("throw") }));
    if (!shapes.has("return")) m.narrow(FALSE);
    return m.alive ? some("return") : NOTHING;
  };

  for (let pass = 0; pass < LIMITS.passes; pass++) {
    const undo = m.checkpoint();
    const [point, entry, trace] = [m.here(), m.state, m.trace];
    const counter = variable("call", "Int", 0, MAX_ROUNDS);
    const body: Step[] = (m.trace = []);
    grew = false;
    m.scope = [...m.scope, counter];
    m.update({ path: entry.path.assume(m.coin()) });
    const head = m.state.path;
    const task = beginTask(m, m.site(closure.fn), true);
    elapse();
    const [self, ...args] = inputs.map((input, i) => (shapes.has(i) ? some(i) : input));
    const recur = (nextSelf: Value, nextArgs: List): Value => {
      for (const [i, value] of inputsOf(nextSelf, nextArgs).entries()) {
        if (shapes.has(i) || !passedOn(value, inputs[i]!)) cover(i, value);
      }
      return outcome();
    };
    m.activations.push({ closure, decisions: 0, recur });
    const { normal, jumps } = m.intercept(
      () => true,
      () => runBody(self!, listOf(args)),
    );
    m.activations.pop();
    const ends = [{ ...normal, kind: "return" as const }, ...gather(jumps)];
    for (const { kind, state, value } of ends) {
      m.state = state;
      overlap(m);
      if (m.alive && (kind === "return" || kind === "throw")) cover(kind, value);
    }
    m.state = entry;
    finishTask(m, task, entry.heap);
    undo();
    if (grew) continue;
    trace.push({
      kind: "loop",
      ...point,
      counter,
      last: m.fresh("calls", "Int"),
      head,
      back: head,
      body,
      quantities: [],
      recursive: true,
    });
    return outcome();
  }
  throw new LimitExceeded(`what a recursive function does had not settled after ${LIMITS.passes} passes`);
}
