// All that must be impossible for an entry to be proved, as the data that the kernel takes.
//
// Sound because nothing is left out: every gap in the trace or in a predicate, every call that could outlive the run,
// and every violation of every goal. A goal that could not be read is a demand that cannot be met.
import { type Call, type Carried, type Gap, type Loop, stepsOfKind, type Trace } from "../evaluate/trace.js";
import type { Demand, Demands } from "../kernel/demands.js";
import { LimitExceeded } from "../limit.js";
import { and, any, not } from "../smt/logic.js";
import { FALSE, subterms, type Term, TRUE } from "../smt/term.js";
import type { Breaches } from "./claim.js";
import type { Goal, Goals } from "./goals.js";
import type { Reader } from "./reader.js";
import type { Tally } from "./tally.js";

export interface Task {
  /** For each goal, the ways to break each of its claims, or else the limit that reading them ran into. */
  readonly breaches: ReadonlyMap<Goal, readonly Breaches[] | LimitExceeded>;
  /** The totals that the claims' selections hold. */
  readonly running: readonly Tally[];
  readonly gaps: readonly Gap[];
  readonly strays: readonly Stray[];
  readonly demands: Demands;
}

/** That a task makes the call after an `await`, while nothing waits for that task. */
export interface Stray {
  readonly call: Call;
  readonly formula: Term;
}

function straysIn({ steps, returns }: Trace): Stray[] {
  const joins = stepsOfKind(steps, "join").map(({ step }) => step);
  const awaited = (site: string, through: readonly string[]): Term => {
    if (through.includes(site)) return FALSE;
    const waits = joins.filter(({ tasks }) => tasks.includes(site));
    return any(
      waits.map(({ path, scope, by }) =>
        and(scope.length > 0 ? TRUE : path.term, by ? awaited(by, [...through, site]) : TRUE),
      ),
    );
  };
  return stepsOfKind(steps, "call").flatMap(({ step: call }) => {
    if (call.deferredIn === undefined) return [];
    const waited = awaited(call.deferredIn, []);
    return [{ call, formula: and(call.path.term, waited === FALSE ? TRUE : returns.reached, not(waited)) }];
  });
}

function breachesOf({ claims }: Goal, reader: Reader): Breaches[] | LimitExceeded {
  try {
    return claims.map((claim) => claim.breaches(reader));
  } catch (error) {
    // A predicate that stopped halfway has left the machine in no state to go on.
    if (!(error instanceof LimitExceeded) || reader.m.count.nesting > 0) throw error;
    return error;
  }
}

const noneOf = (ways: readonly { formula: Term }[]): Demand => ({ all: ways.map(({ formula }) => formula) });

function demandOf({ violations, tallies = [], interleaved }: Breaches): Demand {
  const alternatives = [tallies, ...(interleaved ? [[interleaved]] : [])];
  const totals = alternatives.map((each) => noneOf(each.flatMap((tally) => tally.violations)));
  return { all: [noneOf(violations), { any: totals }] };
}

function loopsOf(own: readonly Loop[], tallies: readonly Tally[]): Demands["loops"] {
  const loops = new Map(own.map((loop): [Loop, Carried[]] => [loop, [...loop.quantities]]));
  for (const total of tallies.flatMap(({ totals }) => totals))
    loops.set(total.loop, [...(loops.get(total.loop) ?? []), total]);
  return loops;
}

export function taskOf({ reader, goals, problems }: Goals): Task {
  const breaches = new Map(goals.map((goal) => [goal, breachesOf(goal, reader)]));
  const obligations = [...breaches].map(([{ id, effect }, found]): [string, Demand] => {
    const holds = found instanceof LimitExceeded ? TRUE : { all: found.map(demandOf) };
    // An effect that is never called asks for nothing.
    const isIdle = effect && { all: reader.callsOf(effect).map(({ call }) => call.path.term) };
    return [id, isIdle ? { any: [holds, isIdle] } : holds];
  });
  const running = [...reader.tallies];
  const tallies = [...breaches.values()]
    .flatMap((found) => (found instanceof LimitExceeded ? [] : found))
    .flatMap(({ tallies = [], interleaved }) => [...tallies, ...(interleaved ? [interleaved] : [])])
    .concat(running);
  const gaps = stepsOfKind(reader.trace.steps, "gap").map(({ step }) => step);
  const strays = straysIn(reader.trace);
  const unread = [...gaps, ...reader.gaps].map(({ path }) => path.term);
  const demands: Demands = {
    completeness: { all: [problems.length > 0 ? TRUE : FALSE, ...unread, noneOf(strays)] },
    obligations: new Map(obligations),
    loops: loopsOf(reader.m.loops, tallies),
    amounts: new Set(tallies.flatMap(({ addends }) => addends.map(({ amount }) => amount.real))),
    sharedTotals: tallies.map(({ crossings }) => crossings),
    limits: subterms(tallies.flatMap(({ bound: { limit } }) => [limit.nan, limit.real])),
  };
  return { breaches, running, gaps, strays, demands };
}
