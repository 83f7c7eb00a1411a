// The theory of strings, beside the solver. To the solver a string is only equal to another or not, and has a length.
// Given its model, this works out the regular language that each string must be in. If one is empty, the reasons
// become a lemma and the solver tries again; if none is, each string gets a word.
//
// Sound because every language here contains the real string whenever its reasons hold, so each lemma is a theorem.
// Z3's own theory takes seconds, and ignores its effort limit, on "contains this but does not end with it".
import { le } from "./arithmetic.js";
import { Languages, type Re, TooManyStates } from "./automata.js";
import { all, eq, implies, not } from "./logic.js";
import type { Language } from "./regex-language.js";
import { regexLanguage } from "./regex.js";
import type { Values } from "./valuation.js";
import { length, splitPattern, textOf } from "./strings.js";
import { type Constant, constant, FALSE, numberOf, type Term, TRUE, ZERO } from "./term.js";

const TESTS = ["prefix", "suffix", "contains", "matches"];
const MAX_DEPTH = 5;
const MAX_SPELLED = 2000;

/** The terms whose values this needs. */
export const stringTerms = (terms: Iterable<Term>): Term[] =>
  [...terms].filter(
    ({ op, sort, args }) => sort === "String" || (args[0]?.sort === "String" && op !== "apply" && op !== "key"),
  );

export class StringTheory {
  private readonly re = new Languages();
  private readonly classes = new Map<Constant, Term[]>();
  /** For each string, the tests, equalities and parts that mention it. */
  private readonly uses = new Map<Term, Term[]>();
  private readonly patterns = new Map<string, Language>();

  private strings: readonly Term[] = [];
  /** In the solver's model a string is a number, which equal strings share. */
  private values: Values = new Map();

  private classOf(text: Term): Term[] {
    return this.classes.get(this.values.get(text)!) ?? [text];
  }

  private pattern(literal: string, holds: boolean): Re {
    if (!this.patterns.has(literal)) this.patterns.set(literal, regexLanguage(this.re, ...splitPattern(literal)));
    const { upper, lower } = this.patterns.get(literal)!;
    return holds ? upper : this.re.not(lower);
  }

  /** What `text` must be, by the model's answers to the literals that `trust` accepts. `open` are being worked out. */
  private language(text: Term, trust: (literal: Term) => boolean, open: readonly Constant[] = []): Re {
    const { re } = this;
    const own = this.values.get(text)!;
    if (textOf(text) !== undefined && open.length > 0) return re.text(textOf(text)!);
    if (open.includes(own) || open.length > MAX_DEPTH) return re.all;
    const of = (other: Term): Re => this.language(other, trust, [...open, own]);
    const constraints = this.classOf(text).flatMap((member) => {
      const reasons = [
        ...this.byStructure(member, of),
        ...(this.uses.get(member) ?? []).flatMap((use) => this.byUse(member, use, of)),
      ];
      return reasons.length > 0 && trust(eq(text, member))
        ? reasons.filter(([literal]) => trust(literal)).map(([, language]) => language())
        : [];
    });
    return re.and(constraints);
  }

  private byStructure(text: Term, of: (other: Term) => Re): [literal: Term, language: () => Re][] {
    const { re } = this;
    const [whole, start] = text.args as [Term, Term];
    if (text.op === "const") return [[TRUE, () => re.text(textOf(text)!)]];
    if (text.op === "concat") return [[TRUE, () => re.concat(text.args.map(of))]];
    return text.op === "substr"
      ? [[TRUE, () => (start === ZERO ? re.prefixes(of(whole)) : re.factors(of(whole)))]]
      : [];
  }

  private byUse(text: Term, use: Term, of: (other: Term) => Re): [literal: Term, language: () => Re][] {
    const { re } = this;
    const [first, second, third] = use.args as [Term, Term, Term];
    const holds = this.values.get(use) === true;
    const literal = holds ? use : not(use);
    const other = first === text ? second : first;
    if (use.op === "matches") return [[literal, () => this.pattern(use.value as string, holds)]];
    if (use.op === "eq")
      return !holds && textOf(other) !== undefined ? [[literal, () => re.not(re.text(textOf(other)!))]] : [];
    if (use.op === "substr" && second === ZERO && (numberOf(third) ?? 0) > 0) {
      return [
        [
          TRUE,
          () =>
            re.or([
              re.and([of(use), re.ofLength(0, third.low)]),
              re.concat([re.and([of(use), re.ofLength(third.low)]), re.all]),
            ]),
        ],
      ];
    }
    if (!TESTS.includes(use.op)) return [];
    if (first !== text) return holds && textOf(text) === undefined ? [[literal, () => re.factors(of(first))]] : [];
    const around = (part: Re): Re =>
      re.concat([use.op === "prefix" ? re.empty : re.all, part, use.op === "suffix" ? re.empty : re.all]);
    if (holds) return [[literal, () => around(of(second))]];
    const known = this.classOf(second).find((member) => textOf(member) !== undefined);
    return known ? [[all([literal, eq(second, known)]), () => re.not(around(re.text(textOf(known)!)))]] : [];
  }

  /** The fewest of the model's literals that keep `text` out of `wanted`, or nothing if they all do not. */
  private reasons(text: Term, wanted: Re): Term | undefined {
    const used = new Set<Term>();
    const excluded = (trust: (literal: Term) => boolean): boolean =>
      !this.re.isInhabited(this.re.and([this.language(text, trust), wanted]));
    if (!excluded((literal) => literal !== FALSE && (used.add(literal), true))) return undefined;
    for (const literal of [...used].reverse()) {
      if (literal !== TRUE && excluded((each) => each !== literal && used.has(each))) used.delete(literal);
    }
    return all(used);
  }

  private lengthOf(text: Term): { term: Term; value: number } | undefined {
    const term = this.uses.get(text)?.find(({ op }) => op === "length");
    return term && { term, value: this.values.get(term) as number };
  }

  private lemmaAbout(text: Term): Term | undefined {
    const { re } = this;
    const impossible = this.reasons(text, re.all);
    if (impossible) return not(impossible);
    for (const member of this.classOf(text)) {
      const size = this.lengthOf(member)?.value;
      if (size === undefined) continue;
      const language = this.language(member, () => true);
      const least = re.shortest(language)!.length;
      if (size < least)
        return implies(this.reasons(member, re.ofLength(0, least - 1)) ?? FALSE, le(constant(least), length(member)));
      const longest = re.longest(language);
      if (size > longest)
        return implies(
          this.reasons(member, re.ofLength(longest + 1, Infinity)) ?? FALSE,
          le(length(member), constant(longest)),
        );
    }
    return undefined;
  }

  /** Theorems that the model breaks. With none, it stands as far as this can tell. */
  lemmas(terms: readonly Term[], values: Values): Term[] {
    this.values = values;
    this.strings = terms.filter(({ sort }) => sort === "String");
    this.uses.clear();
    for (const term of terms) {
      for (const arg of term.args) if (arg.sort === "String") this.uses.set(arg, [...(this.uses.get(arg) ?? []), term]);
    }
    this.classes.clear();
    for (const text of this.strings)
      this.classes.set(values.get(text)!, [...(this.classes.get(values.get(text)!) ?? []), text]);
    return [...this.classes.values()].flatMap((members) => {
      try {
        return this.lemmaAbout(members.find(({ op }) => op !== "const") ?? members[0]!) ?? [];
      } catch (error) {
        if (error instanceof TooManyStates || error instanceof RangeError) return [];
        throw error;
      }
    });
  }

  /** A word for each string of the last model, as far as one can be found. Only a suggestion. */
  words(): Map<Constant, string> {
    const { re } = this;
    const words = new Map<Constant, string>();
    const of = (text: Term): Re =>
      words.has(this.values.get(text)!) ? re.text(words.get(this.values.get(text)!)!) : this.language(text, () => true);
    const preferences = (text: Term): Re[] => {
      const unused = re.not(re.or(["", ...words.values()].map((word) => re.text(word))));
      const size = this.classOf(text)
        .map((member) => this.lengthOf(member)?.value)
        .find((value) => value !== undefined);
      const sized = size === undefined || size > MAX_SPELLED ? re.all : re.ofLength(size);
      return [re.and([unused, sized]), sized, unused, re.all];
    };
    const spellParts = (parts: readonly Term[], whole: Re): void => {
      for (const [i, part] of parts.entries()) {
        const rest = re.concat(parts.slice(i + 1).map(of));
        const fits = (wish: Re): { word: string; states: readonly Re[] } | undefined => {
          for (const step of re.explore([re.and([of(part), wish]), whole])) {
            if (re.acceptsEmpty(step.states[0]!) && re.isInhabited(re.and([step.states[1]!, rest]))) return step;
          }
          return undefined;
        };
        const found = preferences(part).reduce<ReturnType<typeof fits>>((step, wish) => step ?? fits(wish), undefined);
        if (!found) return;
        words.set(this.values.get(part)!, found.word);
        whole = found.states[1]!;
      }
    };
    for (const text of this.strings) if (textOf(text) !== undefined) words.set(this.values.get(text)!, textOf(text)!);
    try {
      for (const text of this.strings.toReversed()) if (text.op === "concat") spellParts(text.args, of(text));
      for (const text of this.strings) {
        const plain = this.classOf(text).every((member) =>
          (this.uses.get(member) ?? []).every(({ op }) => !TESTS.includes(op) && op !== "substr"),
        );
        if (!words.has(this.values.get(text)!) && !plain) spellParts([text], re.all);
      }
    } catch (error) {
      if (!(error instanceof TooManyStates || error instanceof RangeError)) throw error;
    }
    return words;
  }
}
