// Evaluates one entry: makes its arguments, calls it, and collects the ways in which it can end.
//
// Sound because the arguments are arbitrary data of their declared types, and a pass is only used once it has
// nothing left to refine (control/refinements.ts).
import type { Entry, Program } from "../ir/program.js";
import { LimitExceeded, LIMITS } from "../limit.js";
import { any, ite } from "../smt/logic.js";
import { ZERO } from "../smt/term.js";
import { builtinProperty, callValue } from "./builtins/dispatch.js";
import { type Refinements, Restart } from "./control/refinements.js";
import type { State } from "./control/state.js";
import { stop } from "./control/tasks.js";
import { escape } from "./data/escape.js";
import { overlap } from "./data/races.js";
import { holdsCode, reach } from "./data/reach.js";
import { unknown, view } from "./data/unknown.js";
import { stateGuarantees } from "./effects/stating.js";
import { inject, withPlacesRead } from "./injection/arguments.js";
import { evaluate } from "./language/expressions.js";
import { awaitValue, newFrame } from "./language/functions.js";
import { readGlobal, writeGlobal } from "./language/globals.js";
import { unknownReceiver } from "./language/prototypes.js";
import { Machine, REGIONS, type Semantics } from "./machine.js";
import type { Mode } from "./mode.js";
import { withPrelude } from "./prelude.js";
import { EventLoop } from "./schedule/event-loop.js";
import { type Ending, locate, type Trace } from "./trace.js";
import type { Data, List, ListObject, Value } from "./values/types.js";
import { only, sole } from "./values/value.js";

const SEMANTICS: Semantics = { evaluate, call: callValue, builtinProperty, readGlobal, writeGlobal };

/** The machine is only there to evaluate the layers' predicates on what the trace holds. */
export interface Run {
  readonly trace: Trace;
  readonly m: Machine;
}

const endingOf = (states: readonly State[]): Ending => ({
  reached: any(states.map(({ path }) => path.term)),
  time: states.reduce((rest, { path, time }) => ite(path.term, time, rest), ZERO),
});

export const newMachine = (program: Program, refinements: Refinements, mode: Mode): Machine =>
  new Machine(withPrelude(program), SEMANTICS, refinements, mode);

function argumentsOf(m: Machine, entry: Entry): { inputs: Value; args: List } {
  const shape = inject(m, entry);
  const scripted = m.mode.script?.choice(m, "arguments", shape);
  const given = sole(scripted ?? []);
  if (given?.kind === "ref") return { inputs: scripted!, args: (m.peek(given.address) as ListObject).list };
  const handle = m.handle();
  const { list } = view(sole(unknown(shape, handle, m.parameters)) as Data) as ListObject;
  return { inputs: unknown(shape, handle, REGIONS.frozen), args: list };
}

/** What leaves the run, as its result or inside an argument, may be called by anyone, later. */
function release(m: Machine, value: Value): void {
  if (m.mode.rounds === undefined && m.alive && holdsCode(reach(m, [value]))) escape(m, value);
}

function pass(m: Machine, entry: Entry): Run {
  m.span = entry.span;
  m.reads.entry = entry;
  const { inputs, args } = argumentsOf(m, entry);
  const callee = m.globalReads.during(entry.span, () => evaluate(m, entry.callee, newFrame()));
  const self = entry.receiver ? evaluate(m, entry.receiver, newFrame()) : unknownReceiver(m);
  const given = withPlacesRead(m, args);
  for (const { expr, calls } of entry.guarantees) if (calls) m.stated.set(expr, stateGuarantees(m, expr, given));
  const loop = (m.schedule = m.mode.isScheduled ? new EventLoop(m) : undefined);
  const result = callValue(m, callee!, self, given, !loop);
  const value = m.alive ? (loop?.finish(result, m.mode.steps) ?? awaitValue(m, result, false)) : result;
  if (m.alive) m.mode.script?.onOutput?.(m, "return", [value]);
  const returned = m.state;
  const thrown = m.jumps.splice(0);
  for (const end of [...thrown, { state: returned, value }]) {
    m.state = end.state;
    m.span = entry.span;
    if (m.alive) overlap(m);
    stop(m);
    release(m, end.value);
    release(m, only({ kind: "any", handle: m.state.havoc, region: m.parameters }));
  }
  const [returns, throws] = [endingOf([returned]), endingOf(thrown.map(({ state }) => state))];
  const { time, path } = returned;
  return { m, trace: { inputs, steps: locate(m.trace), returns: { ...returns, time, path }, throws } };
}

export function runEntry(entry: Entry, program: Program, refinements: Refinements, mode: Mode = {}): Run {
  for (let i = 0; i < LIMITS.passes; i++) {
    refinements.changed = false;
    try {
      const run = pass(newMachine(program, refinements, mode), entry);
      if (!refinements.changed) return run;
    } catch (error) {
      if (!(error instanceof Restart)) throw error;
    }
  }
  throw new LimitExceeded(`what its tasks do to one another had not settled after ${LIMITS.passes} passes`);
}
