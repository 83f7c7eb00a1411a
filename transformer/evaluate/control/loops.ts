// Loops. One whose length is decided by known values is followed round by round. Any other is evaluated once, for
// an arbitrary round.
//
// Sound because that round starts from a state that covers every round (widen.ts), and whatever leaves the loop
// does so in its last round, whose number is an unknown like any other.
import { LimitExceeded, LIMITS } from "../../limit.js";
import { le, lt, offset } from "../../smt/arithmetic.js";
import { any, eq, forall, implies, not } from "../../smt/logic.js";
import { substitution } from "../../smt/substitute.js";
import { constant, define, FALSE, type Term, variable, ZERO } from "../../smt/term.js";
import { overlap } from "../data/races.js";
import type { Machine } from "../machine.js";
import type { Loop, Step } from "../trace.js";
import { MAX_LENGTH } from "../values/lists.js";
import { rewriteObject } from "../values/objects.js";
import { NOTHING, rewrite, UNDEFINED } from "../values/value.js";
import { History } from "./history.js";
import { gather, isLive, type Jump, type State } from "./state.js";
import { Widening } from "./widen.js";

/** No run lasts for this many rounds of one loop. */
export const MAX_ROUNDS = 2 ** 50;
/** What a loop that is followed round by round may cost before it is summarised instead. */
const UNROLLING = { steps: 60_000, roundsAroundLoops: 6 };

export interface Repetition {
  /** Runs one round. `leave` ends the loop. */
  round(index: Term, leave: () => void): void;
  /** For a loop over a list: its length now, and a bound on that. */
  extent?(): { length: Term; capacity: number };
  /** A tally that goes up when a known value decides that the loop goes on. */
  decisions?(): number;
}

/** Follows the loop round by round, for as long as that looks likely to reach its end. Says whether it did. */
function unroll(m: Machine, loop: Repetition, leave: () => void): boolean {
  const { rounds } = m.mode;
  const start = { ...m.count, loops: m.loops.length };
  let [open, decided] = [0, true];
  for (let i = 0; m.alive; i++) {
    const extent = loop.extent?.();
    if (extent && i >= extent.capacity) leave();
    if (extent) decided = extent.length.low > i;
    if (rounds === undefined && m.alive) {
      const simple = extent ? extent.length.op === "const" : m.count.forks === start.forks;
      const aroundLoops = m.loops.length > start.loops && !(extent && simple);
      const most = aroundLoops ? UNROLLING.roundsAroundLoops : simple ? LIMITS.unrolled : LIMITS.unrolledBranching;
      const hopeless = extent ? extent.capacity > most : !decided || i > most;
      if (hopeless || m.count.steps - start.steps > UNROLLING.steps) return false;
    } else if (!decided && open++ >= rounds!) {
      if (extent) m.branch(lt(constant(i), extent.length), () => m.narrow(FALSE), leave);
      else m.narrow(FALSE);
    }
    const [decisions, forks] = [loop.decisions?.(), m.count.forks];
    if (m.alive) loop.round(constant(i), leave);
    decided =
      decisions !== loop.decisions?.() || (m.mode.script !== undefined && forks === m.count.forks && !!loop.decisions);
  }
  return true;
}

/** The jump as it is in the last round. */
function inLastRound(jump: Jump, entry: State, counter: Term, last: Term): Jump {
  const f = substitution([counter], [last]);
  let { heap } = jump.state;
  for (const address of entry.heap.differences(heap)) {
    const object = heap.get(address);
    const unnameable = !object || object.copy?.of.handle.free.includes(counter);
    const rewritten = unnameable ? undefined : rewriteObject(object, f);
    heap = heap.set(
      address,
      rewritten && { ...rewritten, copy: rewritten.copy && { ...rewritten.copy, when: f(rewritten.copy.when) } },
    );
  }
  const { path, time, havoc, unjoined } = jump.state;
  const state = {
    ...jump.state,
    heap,
    path: entry.path.assume(f(path.since(entry.path))),
    time: f(time),
    havoc: f(havoc),
    unjoined: unjoined.map((call) => ({ ...call, promise: f(call.promise), when: f(call.when) })),
  };
  return { ...jump, state, value: rewrite(jump.value, f) };
}

/** Where some exit is certain, the ordinary one needs no condition but that no other is taken. */
function withCertainExit(exits: Jump[], entry: State, target: object, last: Term, counter: Term): Jump[] {
  const taken = exits.map(({ state }) => state.path.since(entry.path));
  define(last, implies(entry.path.term, any(taken)), { closes: counter, ofExit: true });
  const ordinary = exits.findIndex((exit) => exit.target === target);
  const others = any(taken.filter((_, i) => i !== ordinary));
  return exits.map((exit, i) =>
    i === ordinary ? { ...exit, state: { ...exit.state, path: entry.path.assume(not(others)) } } : exit,
  );
}

function summarise(m: Machine, loop: Repetition, target: object, leave: () => void): void {
  overlap(m);
  const { scope, trace, span } = m;
  const high = loop.extent ? MAX_LENGTH : MAX_ROUNDS;
  const counter = variable("round", "Int", 0, high);
  const last = m.fresh("last", "Int", { low: 0, high });
  const home = m.allocateRegion(`rounds ${m.site()}`);
  const widening = new Widening(m, m.state, counter, home);

  for (let pass = 0; pass < LIMITS.passes; pass++) {
    const undo = m.checkpoint();
    const { narrowings } = m.count;
    const hadTask = m.latestTask > home;
    const body: Step[] = (m.trace = []);
    m.scope = [...scope, counter];
    const entry = widening.entry;
    const head = (m.state = { ...widening.head(), path: entry.path.assume(le(counter, last)) });
    const length = loop.extent?.().length;
    const ends = length !== undefined && !length.free.includes(counter);
    const { jumps } = m.intercept(
      () => true,
      () => {
        if (!ends) stallIf(m, m.coin);
        loop.round(counter, leave);
        if (m.alive) overlap(m);
      },
    );
    // The tasks of one round are there from the start of the next.
    const metTask = !hadTask && m.latestTask > home && m.raced.size > 0;
    if (widening.absorb(head) || metTask) {
      undo();
      continue;
    }

    const back = m.state.path;
    const quantities = m.alive ? new History(m, widening, head, counter, last).record() : [];
    const goesOn = back.since(entry.path);
    const earlierRounds = forall(counter, implies(lt(counter, last), goesOn), counter, ends ? [] : [offset(last, -1)]);
    define(last, implies(entry.path.term, m.alive ? earlierRounds : eq(last, ZERO)), { closes: counter });
    if (ends) define(last, implies(entry.path.term, le(last, length)), { closes: counter });

    let exits = gather(jumps)
      .map((jump) => inLastRound(jump, entry, counter, last))
      .filter(({ state }) => isLive(state));
    if (ends && m.count.narrowings === narrowings) exits = withCertainExit(exits, entry, target, last, counter);
    else m.count.narrowings++;
    Object.assign(m, { scope, trace, span, state: entry });
    const record: Loop = {
      kind: "loop",
      ...m.here(),
      counter,
      last,
      head: head.path,
      back,
      body,
      quantities,
      recursive: false,
    };
    m.loops.push(record);
    trace.push(record);
    m.jumps.push(...exits);
    m.resume([]);
    return;
  }
  throw new LimitExceeded(`what a loop does had not settled after ${LIMITS.passes} passes`);
}

/** A task that never goes on does not hold up the code that started it, so that is a way out too. */
export function stallIf(m: Machine, condition: () => Term): void {
  if (m.tasks.some((task) => !task.recursion) && m.state.suspended) {
    m.branch(condition(), () => m.jump({ kind: "stall", value: NOTHING }));
  }
}

export function repeat(m: Machine, loop: Repetition): void {
  const target = {};
  const leave = (): void => void m.jump({ kind: "leave", target, value: UNDEFINED });
  m.landing(target, () => {
    const undo = m.checkpoint();
    if (unroll(m, loop, leave)) return;
    undo();
    summarise(m, loop, target, leave);
  });
}

/** For a callback that is called when, and as often as, a built-in pleases. */
export function anyNumberOfTimes(m: Machine, body: () => void): void {
  repeat(m, { round: (_, leave) => void m.branch(m.coin(), leave, () => void body()) });
}
