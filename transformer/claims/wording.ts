// The parts of a plain sentence for a claim, made from what its predicates really test and not from its description.
import { showDatum, toDatum } from "../../runtime/datum.js";
import { shapeOfType } from "../evaluate/data/declared.js";
import { view } from "../evaluate/data/unknown.js";
import type { Selection, Source, Total } from "../evaluate/effects/claims.js";
import type { Machine } from "../evaluate/machine.js";
import type { Call, Effect } from "../evaluate/trace.js";
import { elementsOf, listOf } from "../evaluate/values/lists.js";
import type { Value } from "../evaluate/values/types.js";
import { known, sole } from "../evaluate/values/value.js";
import { le, lt } from "../smt/arithmetic.js";
import { all } from "../smt/logic.js";
import { type Term, TRUE } from "../smt/term.js";
import { anything, readerOf } from "./arbitrary.js";
import { listed, type Named, orElse, termOf, Wording } from "./clauses.js";
import { matching, type Seen } from "./matching.js";
import { itself, type Occurrence } from "./occurrences.js";
import type { Reader } from "./reader.js";

const LAYERS_TEST = "the layer's test passes";

/** Arguments go by the names that `fn`, the first function to be given them, has for them. */
function named(values: readonly Value[], fn: Value | undefined, alone = ""): Named {
  const closure = fn && sole(fn);
  const params = closure?.kind === "closure" ? closure.fn.params : [];
  return values.map((value, i) => [
    value,
    params[i]?.name.replace(/^_/, "") || (values.length > 1 ? `argument ${i + 1}` : alone),
  ]);
}

/** That `holds` is true, where `fn` has given it for `values`. */
export const clauseFor = (m: Machine, values: readonly Value[], fn: Value, holds: Term): string =>
  orElse(LAYERS_TEST, () => new Wording(m, named(values, fn)).clause(holds));

/** A constant, or a contract's argument as the program writes it. */
export function nounFor(m: Machine, value: Value, fallback: string): string {
  const primitive = known(value);
  return primitive ? showDatum(toDatum(primitive.value)) : orElse(fallback, () => new Wording(m).noun(termOf(value)));
}

/** The kind of the items, if it is a list of strings or of numbers. */
function elementOf(m: Machine, value: Value): "string" | "number" | undefined {
  const alt = sole(value);
  const object =
    alt?.kind === "ref"
      ? m.peek(alt.address)
      : alt?.kind === "data" && alt.shape.kind === "list"
        ? view(alt)
        : undefined;
  if (object?.kind !== "list") return undefined;
  const items = elementsOf(object.list)
    .flat()
    .filter((each) => each.alt.kind !== "hole");
  return (["string", "number"] as const).find((kind) => items.every((each) => each.alt.kind === kind));
}

/** A layer's own sentence, unless an argument that varies would shape it in some other way than by standing in it. */
export function layersSentence(
  m: Machine,
  args: readonly Value[],
  say: (args: () => Value[]) => Value | undefined,
): string | undefined {
  const lists = args.filter((arg) => m.spelt.has(arg) && elementOf(m, arg));
  // A list stands in it if more items only lengthen the place where one stands, whatever those are.
  const [one, two] = [1, 2].map((count) => {
    const items = lists.map((arg) =>
      Array.from({ length: count }, () => anything(shapeOfType({ kind: elementOf(m, arg)! }))),
    );
    const words = say(() =>
      args.map((arg) => (lists.includes(arg) ? m.newList(listOf(items[lists.indexOf(arg)]!)) : arg)),
    );
    const wording = new Wording(
      m,
      items.flatMap((own, i) => own.map((item) => [item, `\0${i}\0`] as const)),
    );
    return words && sole(words)?.kind === "string" ? orElse("", () => wording.text(termOf(words)), Infinity) : "";
  });
  if (!one || one !== two!.replace(/(\0\d+\0)[^\0]*\1/g, "$1")) return undefined;
  return one.replace(/\0(\d+)\0/g, (whole, i: number) => (lists[i] ? `those in ${m.spelt.get(lists[i])}` : whole));
}

/** The values of the one call that a reader has of a source, and of the item that is taken from it. */
function ownValues({ ofResults, stages }: Source, { result, args }: Call, each?: Occurrence, last?: Value): Named {
  const first = stages[0]?.fn ?? last;
  const own: Named = ofResults
    ? [...named([result], first, "result"), ...args.map((arg, i) => [arg, `argument ${i + 1}`] as const)]
    : named(args, first);
  const isItem = stages.findLast(({ op }) => op !== "where")?.op === "flatMap";
  const next = stages.at(-1)?.op === "where" ? stages.at(-1)!.fn : last;
  return [...own, ...(each && isItem ? named(each.values, next, "item") : [])];
}

/** A call of `other` that passes `match`, beside one of the selection. */
export function callWords(
  m: Machine,
  selection: Selection,
  other: Effect,
  match: Value | undefined,
  seen: Seen,
): string {
  if (!match) return `a call of ${other.name}`;
  const said = selection.map((source) => {
    const reader = readerOf(m, [source.effect, other]);
    const [own, second] = reader.occurrences as [Occurrence, Occurrence];
    const each = reader.select([source]).occurrences.find(({ call }) => call === own.call);
    const { result, args } = second.call;
    const wording = new Wording(m, [
      ...ownValues(source, own.call, each),
      [result, "that call's result"],
      ...args.map((arg, i) => [arg, `that call's argument${args.length > 1 ? ` ${i + 1}` : ""}`] as const),
    ]);
    return each
      ? orElse("", () => wording.clause(matching(reader, match, each, itself(second), TRUE, seen).holds))
      : "";
  });
  return new Set(said).size === 1 && said[0]
    ? `a call of ${other.name} where ${said[0]}`
    : `a matching call of ${other.name}`;
}

interface Words {
  /** What is selected: `call`, or `item in the calls`. */
  readonly unit: string;
  readonly units: string;
  /** Such as `of email.send where to is "bob"`. */
  readonly calls: string;
  test(fn: Value): string;
  value(fn: Value, fallback: string): string;
}

/** What the selection asks of it, apart from being an element of its list. */
function testsOn({ point: { path }, loops }: Occurrence): Term {
  const given = loops.flatMap(({ counter, last }) => [le(counter, last), lt(counter, last)]);
  return all((path.term.op === "and" ? path.term.args : [path.term]).filter((part) => !given.includes(part)));
}

function totalWords(m: Machine, { of, select, key }: Total): string {
  const { value } = wordsFor(m, of, select);
  return ` (with the running total of ${value(select!, "the amounts")}${key ? ` for each ${value(key, "key")}` : ""})`;
}

/** `last` is the function that the selected values are handed to. */
export function wordsFor(m: Machine, selection: Selection, last?: Value): Words {
  const sources = selection.map((source) => {
    const reader = readerOf(m, [source.effect]);
    const each: Occurrence | undefined = reader.select([source]).occurrences[0];
    const wording = new Wording(m, ownValues(source, reader.calls[0]!.step, each, last));
    const filtered = source.stages.some(({ op }) => op === "where");
    const filter = filtered
      ? ` where ${orElse(LAYERS_TEST, () => (each ? wording.clause(testsOn(each)) : "nothing matches"))}`
      : "";
    const totals = source.stages.flatMap((stage) => (stage.op === "running" ? totalWords(m, stage.total) : []));
    return { reader, each, wording, text: source.effect.name + filter + totals.join("") };
  });
  const say = (fallback: string, of: (reader: Reader, each: Occurrence, wording: Wording) => string): string => {
    const said = new Set(
      sources.map(({ reader, each, wording }) => (each ? orElse(fallback, () => of(reader, each, wording)) : fallback)),
    );
    return said.size === 1 ? [...said][0]! : fallback;
  };
  const texts = sources.map(({ text }) => text);
  const noun = selection[0]?.ofResults ? "result" : "call";
  const isFlat = selection.some(({ stages }) => stages.some(({ op }) => op === "flatMap"));
  return {
    unit: isFlat ? `item in the ${noun}s` : noun,
    units: isFlat ? `items in the ${noun}s` : `${noun}s`,
    calls: `of ${listed(texts, "or")}`,
    test: (fn) => say(LAYERS_TEST, (reader, each, wording) => wording.clause(reader.apply(fn, each).holds)),
    value: (fn, fallback) =>
      say(fallback, (reader, each, wording) =>
        wording
          .noun(termOf(reader.apply(fn, each).value))
          .replace(/^true$/, fallback)
          .replace(/^the (?=running)/, ""),
      ),
  };
}
