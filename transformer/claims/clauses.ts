// Terms in plain words.
import { showDatum, toDatum } from "../../runtime/datum.js";
import { view } from "../evaluate/data/unknown.js";
import type { Machine } from "../evaluate/machine.js";
import type { Value } from "../evaluate/values/types.js";
import { splitPattern, textOf } from "../smt/strings.js";
import { isConstant, type Term, TRUE } from "../smt/term.js";
import { RUNNING_TOTAL } from "./running.js";

const MAX_LENGTH = 300;
const MAX_DEPTH = 3;

export const listed = (items: readonly string[], word: string): string =>
  items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${word} ${items.at(-1)}`;

class NoWords extends Error {}

export type Named = readonly (readonly [value: Value, name: string])[];

export const termOf = ([first]: Value): Term =>
  first?.alt.kind === "number" ? first.alt.real : first && "term" in first.alt ? first.alt.term : TRUE;

/** Knows some values by name, and the contracts' arguments. It throws at a term that it has no words for. */
export class Wording {
  private readonly names = new Map<Term, string>();
  /** For each test of what kind a value is, the term that it then has. */
  private readonly kinds = new Map<Term, Term>();

  constructor(m: Machine, values: Named = []) {
    for (const [value, text] of m.spelt) this.name(value, text, 0, (term) => [term]);
    // A value that may be missing is a choice on a test of itself.
    const withTest = (term: Term): readonly Term[] => [term, ...(term.op === "ite" ? term.args[0]!.args : [])];
    for (const [value, name] of values) this.name(value, name, 0, withTest);
  }

  private name(value: Value, name: string, depth: number, parts: (term: Term) => readonly Term[]): void {
    for (const { guard, alt } of value) {
      const terms = alt.kind === "number" ? [alt.real, alt.nan] : "term" in alt ? [alt.term] : [];
      if (terms[0] && terms[0].op !== "const") this.kinds.set(guard, terms[0]);
      for (const term of terms.flatMap(parts)) if (term.op !== "const") this.names.set(term, name || "the argument");
      const object = alt.kind === "data" && alt.shape.kind !== "instance" && depth < MAX_DEPTH ? view(alt) : undefined;
      if (object?.kind === "list") this.names.set(object.list.length, `the length of ${name || "the argument"}`);
      if (object?.kind === "record")
        for (const [key, inner] of object.props)
          this.name(inner, `${name && `${name}.`}${String(key)}`, depth + 1, parts);
    }
  }

  noun(term: Term): string {
    if (term.op === "const") return showDatum(toDatum(term.value));
    const name = this.names.get(term);
    if (name !== undefined) return name;
    if (term.op === "length") return `the length of ${this.noun(term.args[0]!)}`;
    if (term.symbol?.name === RUNNING_TOTAL) return "the running total";
    throw new NoWords();
  }

  /** A string, with a name in the place of each part that is not known. */
  text(term: Term): string {
    if (term.op === "concat") return term.args.map((part) => this.text(part)).join("");
    if (term.op === "ite" && textOf(term.args[1]!) === "NaN") return this.text(term.args[2]!);
    return textOf(term) ?? this.noun(term.symbol?.name === "String" ? term.args[0]! : term);
  }

  /** A comparison that holds already says that its value is of the right kind, not NaN, and no other constant. */
  private goesWithoutSaying(part: Term, all: readonly Term[]): boolean {
    const denied = part.op === "not" ? part.args[0]! : undefined;
    const subject =
      denied?.op === "eq" && denied.args.some(isConstant) ? denied.args.find((arg) => !isConstant(arg)) : undefined;
    const isCompared = (term: Term | undefined, only?: "eq"): boolean =>
      all.some(
        (other) =>
          other !== part &&
          other.op === (only ?? other.op) &&
          other.args.includes(term!) &&
          (!only || other.args.some(isConstant)),
      );
    return denied?.symbol?.name === "nan" || isCompared(this.kinds.get(part)) || isCompared(subject, "eq");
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
        const needed = term.args.filter((arg) => !holds || !this.goesWithoutSaying(arg, term.args));
        const parts = needed.map((arg) => this.clause(arg, holds));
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

export function orElse(fallback: string, say: () => string, most = MAX_LENGTH): string {
  try {
    const words = say();
    return words.length <= most ? words : fallback;
  } catch (error) {
    if (error instanceof NoWords) return fallback;
    throw error;
  }
}
