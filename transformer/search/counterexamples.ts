// Looks for a run that breaks an obligation, and replays it.
//
// A model is only a suggestion. An obligation is refuted only if the evaluator, given that run's inputs, finds by
// JavaScript's own arithmetic that every result meets its `ensures` and that the violation is simply true.
import { type Datum, toDatum } from "../../runtime/datum.js";
import { type Breaches, violationsIn } from "../claims/claim.js";
import { type Goals, goalsOf } from "../claims/goals.js";
import type { Violation } from "../claims/occurrences.js";
import type { Reader } from "../claims/reader.js";
import { SOME_DAY } from "../evaluate/builtins/dates.js";
import { Refinements } from "../evaluate/control/refinements.js";
import { toNative } from "../evaluate/data/native.js";
import type { Mode, Script } from "../evaluate/mode.js";
import { type Run, runEntry } from "../evaluate/run.js";
import { Unschedulable } from "../evaluate/schedule/coroutines.js";
import { type Call, type Located, stepsOfKind, type Trace } from "../evaluate/trace.js";
import type { Value } from "../evaluate/values/types.js";
import type { Span } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";
import type { Counterexample, TracedCall } from "../kernel/proof.js";
import { LimitExceeded } from "../limit.js";
import { memoised } from "../memoised.js";
import { abs, le } from "../smt/arithmetic.js";
import type { Model, Question } from "../smt/check.js";
import { and, any, eq, not } from "../smt/logic.js";
import { constant, FALSE, numberOf, subterms, type Term, termUses, TRUE, withinTerms } from "../smt/term.js";
import { groundTerms } from "../smt/valuation.js";
import type { Search } from "./search.js";
import { type Played, Trials } from "./trials/trials.js";
import { conditionsOf, termsToRead, type Witness, witnessOf } from "./witness.js";

/** After this many runs have hit a limit, no more are tried. */
const MAX_OVERRUNS = 3;
/** The terms that one run may make, and that one query about it may hold. */
const MAX_TERMS = 80_000;
const MAX_QUERY = 3000;
const SHORT_LIST = 10;
/** What it costs to start a run, in steps. */
const SETTING_UP = 100;
const USES_PER_STEP = 8;
const UNKNOWN = { value: { [Symbol.toStringTag]: "some value" } };
const CALLBACK: Datum = { $: "opaque", text: "callback" };
const UNCHANGING = /^(?:trim|trimStart|trimEnd|replace .*)$/;
const USUALLY_UNCHANGING = /^String\.prototype\.(?:toLowerCase|normalize|replace|replaceAll)$/;

const STRING_OPERATORS = ["concat", "substr", "prefix", "suffix", "contains", "indexOf", "matches"];

const usesStrings = (formulas: readonly Term[]): boolean =>
  [...groundTerms(formulas)].some((term) => STRING_OPERATORS.includes(term.op));

function violationsOf({ goals, reader }: Goals, id: string): Violation[] {
  const claims = goals.find((goal) => goal.id === id)?.claims ?? [];
  return claims.flatMap((claim) => violationsIn(claim.breaches(reader)));
}

/** The largest share of a limit that a run with known values has used. */
function spentIn(breaches: readonly Breaches[]): number | undefined {
  const limited = breaches.flatMap(({ tallies = [] }) => tallies).filter(({ bound }) => bound.kind === "atMost");
  const shares = limited.map(({ final, bound }) => final.real.high / bound.limit.real.high).filter(Number.isFinite);
  return shares.length > 0 ? Math.max(...shares) : undefined;
}

export interface Refutation {
  readonly counterexample: Counterexample;
  readonly at?: Span;
}

/** What makes a model likely to replay: exact arithmetic, and strings that tidying leaves alone. */
function faithful(formulas: readonly Term[]): Term[] {
  return [...subterms(formulas, (term) => term.op !== "forall")].flatMap((term) => {
    const [first] = term.args;
    if (term.op === "round" || UNCHANGING.test(term.symbol?.name ?? "")) return [eq(term, first!)];
    const tidied =
      term.symbol?.name === "text" && USUALLY_UNCHANGING.test(first?.symbol?.name ?? "") ? first!.args[0]! : undefined;
    return tidied?.value === "string" ? [eq(term, tidied.args[0]!)] : [];
  });
}

/** What makes it easy to read: calls that succeed, and ordinary numbers and times. */
function plain(trace: Trace, formulas: readonly Term[]): Term[] {
  const numbers = [...subterms(formulas, (term) => term.op !== "forall")].flatMap((term) => {
    if (term.symbol?.name === "nan") return [not(term)];
    return term.symbol?.name === "number" ? [le(abs(term), constant(10 ** 12))] : [];
  });
  const clocks = termsToRead(trace, []).filter(({ symbol }) => symbol?.name === "now");
  const succeeding = stepsOfKind(trace.steps, "call").map(({ step }) => step.succeeds);
  return [...succeeding, ...numbers, ...clocks.map((now) => eq(now, constant(SOME_DAY)))];
}

/** The calls that certainly happen, in the order in which they start, up to the first that may not. */
function inRealOrder(trace: Trace): Trace {
  const ended = [trace.returns, trace.throws].find(({ reached }) => reached === TRUE);
  const calls = stepsOfKind(trace.steps, "call").filter(({ step }) => step.path.term !== FALSE);
  const timeOf = ({ step }: Located<Call>): number => numberOf(step.time) ?? Infinity;
  const sorted = calls
    .toSorted((a, b) => timeOf(a) - timeOf(b))
    .filter((call) => timeOf(call) <= (numberOf(ended?.time ?? FALSE) ?? Infinity));
  const doubtful = sorted.findIndex(({ step }) => step.path.term !== TRUE || step.ensured !== TRUE);
  // A call whose result is impossible has still been made.
  const certain = doubtful < 0 ? sorted : sorted.slice(0, doubtful + Number(sorted[doubtful]!.step.path.term === TRUE));
  const steps = certain.map(({ step }, order) => ({
    step: { ...step, deferredIn: undefined, blocks: false },
    loops: [],
    order,
  }));
  const never = { reached: FALSE, time: trace.returns.time };
  return doubtful < 0 ? { ...trace, steps } : { ...trace, steps, returns: never, throws: never };
}

/** The calls of a replay, up to the one that is `refused`. */
export function tracedCalls(reader: Reader, refused = Infinity): TracedCall[] {
  const datum = (call: Call, value: Value): Datum =>
    toDatum(reader.inspect(call, () => toNative(reader.m, value, () => UNKNOWN))!.value);
  return reader.calls.slice(0, refused + 1).map(({ step: call }, i): TracedCall => {
    const outcome =
      i === refused ? "refused" : call.succeeds === TRUE ? "returns" : call.started === TRUE ? "rejects" : "throws";
    const result = outcome === "returns" ? datum(call, call.result) : undefined;
    const shown = JSON.stringify(result) === JSON.stringify(toDatum(undefined)) ? undefined : result;
    return {
      effect: call.effect.name,
      args: call.args.map((arg, at) => (at === call.effect.adopted?.callbackAt ? CALLBACK : datum(call, arg))),
      outcome,
      result: shown,
      span: call.span,
    };
  });
}

/** Nothing if each of the first `count` calls has settled by the time that the next starts. */
function scheduleOf(calls: readonly Call[], count: number, end: number): Counterexample["schedule"] {
  const events = calls.slice(0, count).flatMap(({ time, settled }, call) => [
    { call, event: "starts" as const, at: time.high },
    { call, event: "settles" as const, at: settled.high },
  ]);
  if (events.some(({ at }) => !Number.isFinite(at))) return undefined;
  const inOrder = events.toSorted((a, b) => a.at - b.at);
  const overlaps = inOrder.some((each, i) => each !== events[i]);
  const shown = inOrder.filter(({ call, event, at }) => event === "starts" || (at <= end && call < count - 1));
  return overlaps ? shown.map(({ call, event }) => ({ call, event })) : undefined;
}

export function inputsOf({ paramNames, params }: Entry, args: readonly unknown[]): Counterexample["inputs"] {
  const named = params.elements.map((_, i) => args[i]).concat(params.rest ? [args.slice(params.elements.length)] : []);
  return Object.fromEntries(named.map((value, i) => [paramNames[i]!, toDatum(value)]));
}

export class Counterexamples {
  private overruns = 0;
  private readonly refinements = new Refinements();
  private readonly trials = memoised((goal: string) => new Trials((...given) => this.trial(goal, ...given)));
  private isSchedulable = true;
  private readonly bounded = new Map<number, Goals | undefined>();

  constructor(
    readonly entry: Entry,
    private readonly program: Program,
    private readonly search: Search,
  ) {}

  /** Among the runs in which no loop goes round more often than this. */
  short(goal: string, rounds: number): Refutation | undefined {
    const run = (): Goals => goalsOf(runEntry(this.entry, this.program, this.refinements, { rounds }), this.entry);
    const isTooLarge = [...this.bounded].some(([fewer, goals]) => fewer < rounds && !goals);
    if (!this.bounded.has(rounds)) this.bounded.set(rounds, isTooLarge ? undefined : this.withinLimits(run));
    const goals = this.bounded.get(rounds);
    if (!goals && rounds === 1) return this.short(goal, 0);
    const violations = this.withinLimits(() => goals && violationsOf(goals, goal));
    return violations && this.from(goal, goals!.reader, any(violations.map(({ formula }) => formula)));
  }

  /** From a model of `formula`, which is about `run`. Rounds that the model does not mention repeat one that it does. */
  from(goal: string, run: Run, formula: Term): Refutation | undefined {
    if (formula === FALSE) return undefined;
    const formulas = [formula, ...this.search.known([formula, ...conditionsOf(run.trace)], 1)];
    if (subterms(formulas).size > MAX_QUERY) return undefined;
    const [exact, readable] = [and(...faithful(formulas)), plain(run.trace, formulas)];
    const read = termsToRead(run.trace, formulas);
    const succeeding = readable.filter((term) => term.symbol?.name === "succeeds");
    const preferences = [...new Set([and(exact, ...readable), and(exact, ...succeeding), exact, TRUE])];
    const strings = usesStrings(formulas);
    // The usual answer is that there is no such run, which one query without the preferences can give.
    if (this.search.kernel.session.check(formulas, { strings, effort: 0.3 }).is !== "sat") return undefined;
    for (const preference of preferences) {
      const question = { strings, arithmetic: true, precise: preference === TRUE, read, effort: 0.3 };
      const answer = this.search.kernel.session.check([...formulas, preference], question);
      if (answer.is === "unknown") break;
      if (answer.is === "unsat") continue;
      for (const model of [...this.shortened(answer.model, [...formulas, preference], question), answer.model]) {
        const found = this.withinLimits(() => this.replay(goal, witnessOf(run, model)));
        if (found) return found;
      }
    }
    return undefined;
  }

  /** A model with only short lists, if this one has a long list that it does not need. */
  private shortened(model: Model, formulas: readonly Term[], question: Question): Model[] {
    const lengths = [...model.keys()].filter(({ symbol }) => symbol?.name === "length");
    if (!lengths.some((length) => Number(model.get(length)) > SHORT_LIST)) return [];
    const short = lengths.map((length) => le(length, constant(SHORT_LIST)));
    const answer = this.search.kernel.session.check([...formulas, ...short], question);
    return answer.is === "sat" ? [answer.model] : [];
  }

  /** The one run that has these inputs. */
  play(script: Script, mode: Pick<Mode, "isScheduled" | "steps"> = {}): Goals {
    const refinements = mode.isScheduled ? new Refinements() : this.refinements;
    const { m, trace } = runEntry(this.entry, this.program, refinements, { ...mode, rounds: 1, script });
    return goalsOf({ m, trace: inRealOrder(trace) }, this.entry);
  }

  /** The same with its tasks taking turns, where the event loop can run them. */
  private playInTurns(script: Script, steps?: number): Goals {
    try {
      if (this.isSchedulable) return this.play(script, { isScheduled: true, steps });
    } catch (error) {
      if (!(error instanceof Unschedulable)) throw error;
      this.isSchedulable = false;
    }
    return this.play(script, { steps });
  }

  /** By trying inputs, until this much work has gone into that. */
  tried(goal: string, work: number): Refutation | undefined {
    return this.trials(goal).until(work);
  }

  private trial(
    goal: string,
    script: Script,
    allowed: number,
    inputs: Omit<Witness, "script">,
    hasRun: () => void,
  ): Played<Refutation> {
    const before = termUses();
    const workFor = (steps: number): number => steps + (termUses() - before) / USES_PER_STEP + SETTING_UP;
    try {
      return withinTerms(Math.min(MAX_TERMS, 2 * allowed), () => {
        const goals = this.playInTurns(script, allowed);
        const { reader } = goals;
        const { steps } = reader.m.count;
        hasRun();
        const claims = goals.goals.find(({ id }) => id === goal)?.claims ?? [];
        const reach = claims.flatMap((claim) => claim.range(reader)).length;
        const breaches = claims.map((claim) => claim.breaches(reader));
        const found = this.refutationIn(reader, breaches.flatMap(violationsIn), inputs);
        const isPossible = reader.calls.every(({ step }) => step.ensured === TRUE);
        return { found, reach, spent: spentIn(breaches), steps, work: workFor(reader.m.count.steps), isPossible };
      });
    } catch (error) {
      if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
      return { reach: 0, steps: allowed, work: workFor(2 * allowed), isPossible: false };
    }
  }

  private replay(goal: string, witness: Witness): Refutation | undefined {
    const check = (goals: Goals): Refutation | undefined =>
      this.refutationIn(goals.reader, violationsOf(goals, goal), witness);
    const isRaced = this.refinements.interference.size > 0;
    return check(this.play(witness.script)) ?? (isRaced ? check(this.playInTurns(witness.script)) : undefined);
  }

  private refutationIn(
    reader: Reader,
    violations: Violation[],
    witness: Omit<Witness, "script">,
  ): Refutation | undefined {
    const calls = reader.calls.map(({ step }) => step);
    const position = ({ call, ending }: Violation): number => (ending ? calls.length : calls.indexOf(call!));
    const [first] = violations.filter(({ formula }) => formula === TRUE).sort((a, b) => position(a) - position(b));
    if (!first) return undefined;

    const trace = tracedCalls(reader, position(first));
    const inputs = inputsOf(this.entry, witness.args);
    for (const [name, value] of Object.entries(witness.settings)) inputs[`process.env.${name}`] = toDatum(value);
    const end = (first.call && !first.ending ? first.call : reader.trace[first.ending ?? "returns"]).time.high;
    const schedule = scheduleOf(calls, position(first) + 1, end);
    return {
      counterexample: { inputs, trace, ...(schedule && { schedule }), ending: first.ending, note: first.note?.() },
      at: first.call?.span,
    };
  }

  /** A search that runs into a limit has just found nothing. */
  withinLimits<T>(search: () => T): T | undefined {
    if (this.overruns >= MAX_OVERRUNS) return undefined;
    try {
      return withinTerms(MAX_TERMS, search);
    } catch (error) {
      if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
      this.overruns++;
      return undefined;
    }
  }
}
