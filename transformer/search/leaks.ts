// Says how information may get from a source to a sink, and looks for two runs that show it.
//
// The claim is refuted only if two replays, which differ in nothing but what the source returned, differ at the sink.
import type { DataType } from "../../runtime/data-type.js";
import { canonicalJson, toDatum } from "../../runtime/datum.js";
import type { Claim } from "../claims/claim.js";
import type { Goal } from "../claims/goals.js";
import { reached } from "../claims/occurrences.js";
import { Reader } from "../claims/reader.js";
import { fromNative, toNative } from "../evaluate/data/native.js";
import { unknown } from "../evaluate/data/unknown.js";
import { vocabularyOf } from "../evaluate/door/vocabulary.js";
import { REGIONS } from "../evaluate/machine.js";
import type { Script } from "../evaluate/mode.js";
import type { Run } from "../evaluate/run.js";
import type { Step } from "../flow/cells.js";
import type { Counterexample, Obligation } from "../kernel/proof.js";
import { TRUE } from "../smt/term.js";
import { type Counterexamples, inputsOf, tracedCalls } from "./counterexamples.js";

type Flow = NonNullable<Claim["flow"]>;

const MARKERS = ["secret-1", "secret-2"];
const MAX_WORDS = 6;
const MAX_DEPTH = 4;

const WAY_OUT = {
  derived:
    "Leave it out there, or pass only the fields that are needed. If an effect on the way may be trusted with it, list that under `through`.",
  decided:
    "Do the same there whatever the source returned. If decisions on it are acceptable, state `notDerivedFrom`; if an effect on the way may be trusted with it, list that under `through`.",
};

/** Plain data of the type. Its strings are `secret`, or with `fields` just those in such properties. */
function sampleOf(type: DataType, secret: string, fields?: readonly string[], depth = 0): unknown {
  const inner = (of: DataType, only = fields): unknown => sampleOf(of, secret, only, depth + 1);
  const mark = fields ? "a" : secret;
  switch (type.kind) {
    case "string":
    case "unknown":
      return mark;
    case "number":
      return 1 + Math.max(0, MARKERS.indexOf(mark));
    case "boolean":
      return mark !== MARKERS[1] && mark !== "";
    case "literal":
      return type.value;
    case "union":
      return inner(type.of.find(({ kind }) => kind !== "undefined" && kind !== "null") ?? type.of[0]!);
    case "array":
      return depth > MAX_DEPTH ? [] : [inner(type.element)];
    case "tuple":
      return type.elements.map((each) => inner(each));
    case "object": {
      const named = type.index ? (fields ?? []).map((name) => ({ name, type: type.index! })) : [];
      return Object.fromEntries(
        [...named, ...type.properties].map(({ name, type: of }) => [
          name,
          sampleOf(of, secret, fields?.includes(name) ? undefined : fields, depth + 1),
        ]),
      );
    }
    default:
      return type.kind === "null" ? null : undefined;
  }
}

interface Replay {
  readonly reader: Reader;
  /** As JSON. */
  readonly atSink: readonly string[];
}

function replay(goal: Goal, index: number, run: Run, refuter: Counterexamples, secret: string): Replay | undefined {
  const { source, fields } = goal.claims[index]!.flow!;
  const all = new Reader(run.m, run.trace);
  const varied = new Set(all.select(source).occurrences.map(({ call }) => call.site));
  const typeAt = new Map(all.calls.map(({ step }) => [step.site, step.effect.result]));
  const choice: Script["choice"] = (m, site, shape) => {
    const type = site === "arguments" ? refuter.entry.params : typeAt.get(site);
    const sample = type && (varied.has(site) ? sampleOf(type, secret, fields) : sampleOf(type, "a"));
    return (type && fromNative(m, sample)) ?? unknown(shape, m.handle(), REGIONS.frozen);
  };
  const { reader, goals } = refuter.play({
    choice,
    call: (m, site, shape) => ({ outcome: "returns", result: choice(m, site, shape) }),
  });
  const flow = goals.find(({ id }) => id === goal.id)?.claims[index]?.flow;
  if (!flow || typeof flow.sink === "string" || reader.trace.returns.reached !== TRUE) return undefined;
  const selected = reader.select(flow.source).occurrences.flatMap((each) => (reached(each) === TRUE ? each.call : []));
  const sunk = reader.select(flow.sink).occurrences;
  const values = sunk.map((each) =>
    reader.inspect(each.point, () => each.values.map((value) => toNative(reader.m, value))),
  );
  const isCertain = sunk.every((each) => reached(each) === TRUE) && values.flat().every((value) => value);
  if (!isCertain || reader.calls.some(({ step }) => varied.has(step.site) && !selected.includes(step)))
    return undefined;
  return { reader, atSink: values.map((each) => canonicalJson(toDatum(each.map((value) => value!.value)))) };
}

function pairFor(goal: Goal, index: number, run: Run, refuter: Counterexamples): Counterexample | undefined {
  const { isIndependence, sink } = goal.claims[index]!.flow as Flow;
  if (typeof sink === "string") return undefined;
  const play = (secret: string): Replay | undefined =>
    refuter.withinLimits(() => replay(goal, index, run, refuter, secret));
  const first = play(MARKERS[0]!);
  const words = isIndependence ? ["", ...[...vocabularyOf(run.m).words].slice(0, MAX_WORDS)] : [];
  for (const secret of first ? [MARKERS[1]!, ...words] : []) {
    const second = play(secret);
    if (!second || second.atSink.join() === first!.atSink.join()) continue;
    // A difference may come of a decision, which only independence forbids.
    if (!isIndependence && !second.atSink.join().includes(secret)) continue;
    const inputs = inputsOf(refuter.entry, sampleOf(refuter.entry.params, "a") as unknown[]);
    return { inputs, trace: tracedCalls(first!.reader), other: tracedCalls(second.reader) };
  }
  return undefined;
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
  const counterexample = refuter && pairFor(goal, index, run, refuter);
  const reason = WAY_OUT[goal.claims[index]!.flow!.isIndependence ? "decided" : "derived"];
  return { failure: counterexample ? "refuted" : "unknown", at: path.at(-1)!.span, path, reason, counterexample };
}
