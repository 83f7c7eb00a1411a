// `notDerivedFrom` and `independentOf`. They are about pairs of runs, so the flow pass decides them, and not the trace.
//
// Sound because a way that the pass finds is a violation that nothing can rule out, and a call is only left out of a
// selection if the layer's tests fail of its arguments whatever the run.
import { selects } from "../../../runtime/adopted/paths.js";
import { UNKNOWN } from "../../../runtime/data-type.js";
import { canonicalJson, toDatum } from "../../../runtime/datum.js";
import { toNative } from "../../evaluate/data/native.js";
import { reach } from "../../evaluate/data/reach.js";
import { view } from "../../evaluate/data/unknown.js";
import { need } from "../../evaluate/effects/builders.js";
import { meaningOf, type Origin, type Selection, type Source, type Subject } from "../../evaluate/effects/claims.js";
import type { Machine } from "../../evaluate/machine.js";
import type { Effect } from "../../evaluate/trace.js";
import type { RecordObject, Value } from "../../evaluate/values/types.js";
import { known, only, sole } from "../../evaluate/values/value.js";
import { leakIn } from "../../flow/index.js";
import type { Code, Known, Named, Question, Selector } from "../../flow/question.js";
import { memoised } from "../../memoised.js";
import { concat } from "../../smt/strings.js";
import { rebuild } from "../../smt/substitute.js";
import { constant, FALSE, fresh, type Term, TRUE } from "../../smt/term.js";
import { beforeTheRun, readerOf } from "../arbitrary.js";
import type { Claim, Kind } from "../claim.js";
import { listed } from "../clauses.js";
import { reached } from "../occurrences.js";
import { wordsFor } from "../wording.js";

const MAX_CAPTURES = 4;
const ASSUMPTION =
  "nothing of a flow claim's source comes in by the arguments, by what another run saved in a layer, or by what code outside the entries put in a variable";

/** One whose name is not known may be any that is declared in the same place. */
const matcher =
  (effect: Effect) =>
  ({ name, span }: Named): boolean =>
    name === undefined ? span.file === effect.span.file && span.start === effect.span.start : selects(effect, { name });

function codeOf(value: Value | number, depth = 0): Code | undefined {
  if (typeof value === "number") return undefined;
  const alt = sole(value);
  if (alt?.kind !== "closure" || depth > MAX_CAPTURES) return known(value);
  return { fn: alt.fn, captures: [...alt.env].map(([id, bound]) => [id, codeOf(bound, depth + 1)]) };
}

/** Under a quantifier it is left as it is. */
function replaced(formula: Term, from: Term, to: Term): Term {
  const inside = memoised((term: Term): Term =>
    term === from ? to : term.op === "forall" || term.args.length === 0 ? term : rebuild(term, term.args.map(inside)),
  );
  return inside(formula);
}

/** A formula about an arbitrary value of the type, with each of its strings taken as its prefix and then anything. */
function withPrefixes(formula: Term, value: Value, type: Known): Term {
  const alt = sole(value);
  if (alt?.kind === "string" && type.prefix)
    return replaced(formula, alt.term, concat([constant(type.prefix), fresh("rest", "String", [])]));
  if (alt?.kind !== "data" || type.kind !== "object") return formula;
  const { props } = view(alt) as RecordObject;
  return type.properties.reduce((sofar, each) => withPrefixes(sofar, props.get(each.name)!, each.type), formula);
}

function selectorOf(m: Machine, source: Source): Selector {
  const { effect, stages } = source;
  const answers = new Map<string, boolean>();
  const maySelect = (args: readonly Known[]): boolean => {
    const elements = [...args, ...effect.params.elements.slice(args.length).map(() => UNKNOWN)];
    const reader = readerOf(m, [{ ...effect, params: { kind: "tuple", elements, required: args.length } }]);
    const { occurrences, broken } = reader.select([source]);
    const doubts = [
      ...occurrences.map(reached),
      ...broken.map(({ formula }) => formula),
      ...reader.gaps.map(({ path }) => path.term),
    ];
    const given = reader.calls[0]!.step.args;
    return doubts.some(
      (doubt) => args.reduce((sofar, type, i) => withPrefixes(sofar, given[i]!, type), doubt) !== FALSE,
    );
  };
  return {
    matches: matcher(effect),
    maySelect(args) {
      const key = JSON.stringify(args);
      if (!answers.has(key)) answers.set(key, !stages.some(({ op }) => op === "where") || maySelect(args));
      return answers.get(key)!;
    },
    stages: stages.map(({ op, fn }) => ({ op: op as "where", code: codeOf(fn) })),
  };
}

/** The paths of the scopes that the clients met so far declare as transactions. */
function transactionsIn(m: Machine): string[] {
  const values = [...m.globals.values()].flatMap((value) => (value && !("kind" in value) ? [value] : []));
  return [...reach(m, values, false).alts].flatMap(
    (alt) => meaningOf(only(alt), "client")?.adoption.transactions ?? [],
  );
}

/** What tells a selection from any other, as nested lists. `undefined` stands for what is no constant. */
function identityOf(m: Machine, { effect: { name, paths = [], span }, stages }: Source): unknown {
  const of = (value: Value | number, depth = 0): unknown => {
    if (typeof value === "number" || depth > MAX_CAPTURES) return undefined;
    const alt = sole(value);
    if (alt?.kind === "closure") return [alt.fn.span, [...alt.env.values()].map((each) => of(each, depth + 1))];
    const native = toNative(m, value);
    return native && canonicalJson(toDatum(native.value));
  };
  return [name, paths, span, stages.map(({ op, fn }) => [op, of(fn)])];
}

function questionOf(m: Machine, sink: Subject, { source, fields, through }: Origin, isIndependence: boolean): Question {
  const selectors = (of: Selection): Selector[] => of.map((each) => selectorOf(m, each));
  const paths = transactionsIn(m);
  const outlet = "of" in sink ? sink.of : (sink as Subject & { is: "sink" }).name;
  const [from, to] = [selectors(source), typeof outlet === "string" ? outlet : selectors(outlet)];
  return {
    key() {
      // An answer that is found by the key rests on all that the filters may read.
      for (const each of [from, to].flat()) if (typeof each !== "string") each.maySelect([]);
      const trusted = through.map((effect) => ({ effect, stages: [] }));
      const parts = readerOf(m, []).inspect(beforeTheRun(m), () =>
        [source, trusted, outlet].map((of) => (typeof of === "string" ? of : of.map((each) => identityOf(m, each)))),
      );
      return (parts as unknown[]).flat(Infinity).includes(undefined)
        ? undefined
        : JSON.stringify([isIndependence, fields, paths, parts]);
    },
    isIndependence,
    fields,
    source: from,
    through: through.map(matcher),
    sink: to,
    isTransaction: ({ name }) => name !== undefined && selects({ name: "", paths }, { name }),
  };
}

const flow =
  (isIndependence: boolean): Kind<"calls" | "sink"> =>
  (sink, given): Claim => {
    const origin = meaningOf(given, "origin")!;
    const { source, fields, through } = origin;
    const of = sink.is === "calls" ? sink.of : [];
    need(
      source.every(({ stages }) => stages.every(({ op }) => op === "where")) || undefined,
      "a source that only `where` narrows,",
    );
    need(
      of.every(({ stages }) => stages.every(({ op }) => op !== "running")) || undefined,
      "a selection with no `running`",
    );
    return {
      flow: { ...origin, sink: sink.is === "calls" ? of : sink.name, isIndependence },
      effects: of.map(({ effect }) => effect),
      predicates: [...of, ...source].flatMap(({ stages }) => stages.map(({ fn }) => fn)),
      range: (reader) => reader.select(of).occurrences,
      // As with "any other origin", it is as well if a filter leaves nothing.
      isAbsence: sink.is === "sink" || of.some(({ stages }) => stages.some(({ op }) => op === "where")),
      matters: () => TRUE,
      breaches({ m, isSample }) {
        // A search for one run, or a few arbitrary calls, can show nothing about pairs of runs.
        if (isSample || m.mode.rounds !== undefined) return { violations: [] };
        m.assumptions.add(ASSUMPTION);
        const leak = leakIn(m.program, m.reads.entry!, questionOf(m, sink, origin, isIndependence));
        return { violations: leak ? [{ formula: TRUE, leak }] : [] };
      },
      says(m) {
        const values =
          sink.is === "calls"
            ? `${of.some(({ stages }) => stages.some(({ op }) => op !== "where")) ? "selected from" : "in"} the calls ${wordsFor(m, of).calls}`
            : sink.name === "logged"
              ? "that is logged"
              : "that the entry returns or throws";
        const from = `${fields ? `the ${listed(fields, "or")} in ` : ""}the results ${wordsFor(m, source).calls}`;
        const except =
          through.length > 0
            ? `, but by way of ${listed(
                through.map(({ name }) => name),
                "or",
              )}`
            : "";
        return isIndependence
          ? `No value ${values}, nor whether there is one, depends on ${from}${except}`
          : `No value ${values} is computed from ${from}${except}`;
      },
    };
  };

export const notDerivedFrom = flow(false);
export const independentOf = flow(true);
