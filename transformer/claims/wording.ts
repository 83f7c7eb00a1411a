// The parts of a plain sentence for a claim, made from what its predicates really test and not from its description.
import { showDatum, toDatum } from "../../runtime/datum.js";
import { view } from "../evaluate/data/unknown.js";
import type { Selection } from "../evaluate/effects/claims.js";
import type { Machine } from "../evaluate/machine.js";
import type { Value } from "../evaluate/values/types.js";
import { sole } from "../evaluate/values/value.js";
import { splitPattern } from "../smt/strings.js";
import { type Term, TRUE } from "../smt/term.js";
import { readerOf } from "./arbitrary.js";
import type { Occurrence, Reader } from "./occurrences.js";

const MAX_LENGTH = 300;
const LAYERS_TEST = "the layer's test passes";

export const listed = (items: readonly string[], word: string): string =>
  items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${word} ${items.at(-1)}`;

class NoWords extends Error {}

/** Puts terms about one call's arguments into words. It throws at one that it has no words for. */
class Wording {
  private readonly names = new Map<Term, string>();

  /** Arguments go by the names that `fn`, the first function to be given them, has for them. */
  constructor(values: readonly Value[], fn: Value | undefined) {
    const closure = fn && sole(fn);
    const params = closure?.kind === "closure" ? closure.fn.params : [];
    values.forEach((value, i) =>
      this.name(value, params[i]?.name.replace(/^_/, "") || (values.length > 1 ? `argument ${i + 1}` : ""), 0),
    );
  }

  private name(value: Value, name: string, depth: number): void {
    for (const { alt } of value) {
      const terms = alt.kind === "number" ? [alt.real, alt.nan] : "term" in alt ? [alt.term] : [];
      for (const term of terms.flatMap((each) => [each, ...(each.op === "ite" ? each.args[0]!.args : [])])) {
        if (term.op !== "const") this.names.set(term, name || "the argument");
      }
      const object = alt.kind === "data" && alt.shape.kind !== "instance" && depth < 2 ? view(alt) : undefined;
      if (object?.kind === "list") this.names.set(object.list.length, `the length of ${name || "the argument"}`);
      if (object?.kind === "record")
        for (const [key, inner] of object.props) this.name(inner, `${name && `${name}.`}${String(key)}`, depth + 1);
    }
  }

  noun(term: Term): string {
    if (term.op === "const") return showDatum(toDatum(term.value));
    if (term.op === "length") return `the length of ${this.noun(term.args[0]!)}`;
    const name = this.names.get(term);
    if (name === undefined) throw new NoWords();
    return name;
  }

  clause(term: Term, holds = true): string {
    if (term.op === "not") return this.clause(term.args[0]!, !holds);
    const [a, b] = (term.args[0]?.op === "const" && term.op === "eq" ? term.args.toReversed() : term.args) as [
      Term,
      Term,
    ];
    const verb = (yes: string, no: string, object: string): string => `${this.noun(a)} ${holds ? yes : no} ${object}`;
    switch (term.op) {
      case "and": {
        // A comparison that holds already says that its number is not NaN.
        const parts = term.args
          .filter((arg) => !holds || arg.args[0]?.symbol?.name !== "nan")
          .map((arg) => this.clause(arg, holds));
        return listed(
          parts.map((part) => (parts.length > 1 && / (?:and|or) /.test(part) ? `(${part})` : part)),
          holds ? "and" : "or",
        );
      }
      case "eq":
        return verb("is", "is not", this.noun(b));
      case "le":
        return a.op === "const"
          ? `${this.noun(b)} is ${holds ? "at least" : "less than"} ${this.noun(a)}`
          : verb("is at most", "is more than", this.noun(b));
      case "prefix":
        return verb("starts with", "does not start with", this.noun(b));
      case "suffix":
        return verb("ends with", "does not end with", this.noun(b));
      case "contains":
        return verb("contains", "does not contain", this.noun(b));
      case "matches":
        return verb("matches", "does not match", `/${splitPattern(term.value as string).join("/")}`);
      case "isInt":
        return verb("is", "is not", "a whole number");
      case "const":
        return holds === (term === TRUE) ? "anything goes" : "the impossible holds";
      default:
        return `${this.noun(term)} is ${holds ? "" : "not "}${term.symbol?.name === "nan" ? "NaN" : "true"}`;
    }
  }
}

function orElse(fallback: string, say: () => string): string {
  try {
    const words = say();
    return words.length <= MAX_LENGTH ? words : fallback;
  } catch (error) {
    if (error instanceof NoWords) return fallback;
    throw error;
  }
}

/** That `holds` is true, where `fn` has given it for `values`. */
export const clauseFor = (values: readonly Value[], fn: Value, holds: Term): string =>
  orElse(LAYERS_TEST, () => new Wording(values, fn).clause(holds));

interface Words {
  /** What is selected: `call`, or `item in the calls`. */
  readonly unit: string;
  readonly units: string;
  /** Such as `of email.send where to is "bob"`. */
  readonly calls: string;
  test(fn: Value): string;
  value(fn: Value, fallback: string): string;
}

/** `last` is the function that the selected values are handed to. */
export function wordsFor(m: Machine, selection: Selection, last?: Value): Words {
  const sources = selection.map((source) => {
    const reader = readerOf(m, [source.effect]);
    const each: Occurrence | undefined = reader.select([source]).occurrences[0];
    const wording = new Wording(reader.calls[0]!.step.args, source.stages[0]?.fn ?? last);
    const filtered = source.stages.some(({ op }) => op === "where");
    const filter = filtered
      ? ` where ${orElse(LAYERS_TEST, () => (each ? wording.clause(each.point.path.term) : "nothing matches"))}`
      : "";
    return { reader, each, wording, text: source.effect.name + filter };
  });
  const say = (fallback: string, of: (reader: Reader, each: Occurrence, wording: Wording) => string): string => {
    const said = new Set(
      sources.map(({ reader, each, wording }) => (each ? orElse(fallback, () => of(reader, each, wording)) : fallback)),
    );
    return said.size === 1 ? [...said][0]! : fallback;
  };
  const texts = sources.map(({ text }) => text);
  const termOf = ([first]: Value): Term =>
    first?.alt.kind === "number" ? first.alt.real : first && "term" in first.alt ? first.alt.term : TRUE;
  const isFlat = selection.some(({ stages }) => stages.some(({ op }) => op === "flatMap"));
  return {
    unit: isFlat ? "item in the calls" : "call",
    units: isFlat ? "items in the calls" : "calls",
    calls: `of ${listed(texts, "or")}`,
    test: (fn) => say(LAYERS_TEST, (reader, each, wording) => wording.clause(reader.apply(fn, each).holds)),
    value: (fn, fallback) =>
      say(fallback, (reader, each, wording) =>
        wording.noun(termOf(reader.apply(fn, each).value)).replace(/^true$/, fallback),
      ),
  };
}
