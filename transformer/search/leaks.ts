// Says how information may get from a source to a sink, and looks for two runs that show it.
//
// The claim is refuted only if two replays, which differ in nothing but what the source returned, differ at the sink.
import type { DataType } from "../../runtime/data-type.js";
import { canonicalJson, type Datum, toDatum } from "../../runtime/datum.js";
import type { Claim } from "../claims/claim.js";
import type { Goal } from "../claims/goals.js";
import { reached } from "../claims/occurrences.js";
import { Reader } from "../claims/reader.js";
import { fromNative, toNative } from "../evaluate/data/native.js";
import { unknown } from "../evaluate/data/unknown.js";
import { vocabularyOf } from "../evaluate/door/vocabulary.js";
import { type Machine, REGIONS } from "../evaluate/machine.js";
import type { Script } from "../evaluate/mode.js";
import type { Run } from "../evaluate/run.js";
import type { Value } from "../evaluate/values/types.js";
import type { Step } from "../flow/cells.js";
import type { Counterexample, Obligation, TracedCall } from "../kernel/proof.js";
import { memoised } from "../memoised.js";
import { TRUE } from "../smt/term.js";
import { type Counterexamples, inputsOf, tracedCalls } from "./counterexamples.js";
import { type Change, changed, COPIES, decisions, FIRST, sampleOf } from "./variations.js";

type Flow = NonNullable<Claim["flow"]>;

const MAX_WORDS = 6;

const WAY_OUT = {
  derived:
    "Leave it out there, or pass only the fields that are needed. If an effect on the way may be trusted with it, list that under `through`.",
  decided:
    "Do the same there whatever the source returned. If decisions on it are acceptable, state `notDerivedFrom`; if an effect on the way may be trusted with it, list that under `through`.",
};

interface Replay {
  readonly trace: TracedCall[];
  /** As JSON. */
  readonly atSink: string;
}

/** The search for two runs that break one claim. */
class Pairs {
  private readonly flow: Flow;
  /** The types of the results of calls, and the calls of the source, by their sites. */
  private readonly types: ReadonlyMap<string, DataType>;
  private readonly varied: ReadonlySet<string>;

  constructor(
    private readonly goal: Goal,
    private readonly index: number,
    private readonly run: Run,
    private readonly refuter: Counterexamples,
  ) {
    const all = new Reader(run.m, run.trace);
    this.flow = goal.claims[index]!.flow!;
    this.types = new Map(all.calls.map(({ step }) => [step.site, step.effect.result]));
    this.varied = new Set(all.select(this.flow.source).occurrences.map(({ call }) => call.site));
  }

  find(): Counterexample | undefined {
    const { isIndependence } = this.flow;
    const { entry } = this.refuter;
    const play = (change: Change): Replay | undefined => this.refuter.withinLimits(() => this.replay(change));
    const first = play(FIRST);
    if (!first) return undefined;
    const words = [...vocabularyOf(this.run.m).words].slice(0, MAX_WORDS);
    for (const change of [...COPIES, ...(isIndependence ? decisions(words) : [])]) {
      const second = play(change);
      if (!second || second.atSink === first.atSink) continue;
      // A difference may come of a decision, which only independence forbids.
      if (isIndependence || (second.atSink.includes(change.sign!) && !first.atSink.includes(change.sign!)))
        return {
          inputs: inputsOf(entry, sampleOf(entry.params) as unknown[]),
          trace: first.trace,
          other: second.trace,
        };
    }
    return undefined;
  }

  /** The run in which every input is a plain sample, and the source's are changed. */
  private replay(change: Change): Replay | undefined {
    const { sink, fields } = this.flow;
    const choice: Script["choice"] = (m, site, shape) => {
      const type = site === "arguments" ? this.refuter.entry.params : this.types.get(site);
      const sample =
        type && (this.varied.has(site) ? changed(sampleOf(type, fields), type, change, fields) : sampleOf(type));
      return (type && fromNative(m, sample)) ?? unknown(shape, m.handle(), REGIONS.frozen);
    };
    // Each pass over the entry has a machine of its own.
    const left = memoised((_m: Machine): (TracedCall | undefined)[] => []);
    const { reader, goals } = this.refuter.play({
      choice,
      call: (m, site, shape) => ({ outcome: "returns", result: choice(m, site, shape) }),
      onOutput(m, effect, values) {
        if (sink !== (effect === "return" ? "returned" : "logged")) return;
        const args = m.here().path.term === TRUE ? dataOf(m, values) : undefined;
        left(m).push(args && { effect, args, outcome: "returns", span: m.span });
      },
    });
    const flow = goals.find(({ id }) => id === this.goal.id)?.claims[this.index]?.flow;
    if (!flow || reader.trace.returns.reached !== TRUE) return undefined;
    const selected = reader
      .select(flow.source)
      .occurrences.flatMap((each) => (reached(each) === TRUE ? each.call : []));
    if (reader.calls.some(({ step }) => this.varied.has(step.site) && !selected.includes(step))) return undefined;
    const shown = left(reader.m);
    const values =
      typeof flow.sink === "string"
        ? shown.map((each) => each?.args)
        : reader
            .select(flow.sink)
            .occurrences.map((each) =>
              reached(each) === TRUE ? reader.inspect(each.point, () => dataOf(reader.m, each.values)) : undefined,
            );
    if (values.includes(undefined)) return undefined;
    const texts = values.map((each) => canonicalJson(each));
    // Tasks log in another order than they are evaluated in.
    const atSink = (sink === "logged" ? texts.sort() : texts).join();
    return { trace: [...tracedCalls(reader), ...(shown as TracedCall[])], atSink };
  }
}

/** Nothing unless all of them are known. */
function dataOf(m: Machine, values: readonly Value[]): Datum[] | undefined {
  const natives = values.map((value) => toNative(m, value));
  return natives.includes(undefined) ? undefined : natives.map((each) => toDatum(each!.value));
}

export function failureOfLeak(
  goal: Goal,
  index: number,
  leak: readonly Step[],
  run: Run,
  refuter?: Counterexamples,
): Pick<Obligation, "at" | "reason" | "counterexample" | "path"> & { failure: "refuted" | "unknown" } {
  const lineOf = (step?: Step): string => `${step?.span.file}:${step?.span.line}`;
  const path = leak
    .filter(
      (step, i) =>
        step.says ??
        (lineOf(step) !== lineOf(leak[i - 1]) &&
          !leak.slice(i + 1).some((next) => next.says && lineOf(next) === lineOf(step))),
    )
    .map(({ span, says = "it is passed on" }) => ({ span, says }));
  const counterexample = refuter && new Pairs(goal, index, run, refuter).find();
  const reason = WAY_OUT[goal.claims[index]!.flow!.isIndependence ? "decided" : "derived"];
  return { failure: counterexample ? "refuted" : "unknown", at: path.at(-1)!.span, path, reason, counterexample };
}
