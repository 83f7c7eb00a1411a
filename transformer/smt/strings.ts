// Strings as sequences of UTF-16 code units. Every simplification here is an equivalence.
import { add, max, min, subtract, sum } from "./arithmetic.js";
import { Languages, TooManyStates } from "./automata.js";
import { constantLeaves, ite, mapLeaves } from "./logic.js";
import { regexLanguage } from "./regex.js";
import { constant, FALSE, isConstant, make, numberOf, type Term, TRUE, ZERO } from "./term.js";

/** Above what any engine can hold. */
const MAX_LENGTH = 2 ** 32;
const MAX_PARTS = 64;
const SHORT_TEXT = 20;
const LONG_TEXT = 500;
/** As in `\w+-?\w+`: two repeats that can share out the same characters. */
const ADJOINING_REPEATS = /[*+]\??\)*(?:\\?.\?)?(?:\((?:\?:)?)*(?:\.|\\[a-zA-Z]|\[[^\]]*\])[*+]/;

export const EMPTY = constant("");

export function textOf(term: Term): string | undefined {
  return isConstant(term) && typeof term.value === "string" ? term.value : undefined;
}

const partsOf = (term: Term): readonly Term[] =>
  term.op === "concat" && term.args.length < MAX_PARTS ? term.args : [term];

export function concat(terms: readonly Term[]): Term {
  const parts: Term[] = [];
  for (const part of terms.flatMap(partsOf)) {
    const last = parts.at(-1);
    const joinable = last && isConstant(last) && isConstant(part) && length(last).low + length(part).low < 2 ** 24;
    if (joinable) parts[parts.length - 1] = constant(textOf(last)! + textOf(part)!);
    else if (part !== EMPTY) parts.push(part);
  }
  return parts.length > 1 ? make("concat", "String", parts) : (parts[0] ?? EMPTY);
}

const lengths = new WeakMap<Term, Term>();

/** The length in terms of the parts' lengths, so that a claim about length needs no theory of strings. */
export function length(text: Term): Term {
  if (isConstant(text)) return constant(textOf(text)!.length);
  let known = lengths.get(text);
  if (!known) lengths.set(text, (known = lengthFromParts(text)));
  return known;
}

function lengthFromParts(text: Term): Term {
  const [first, second, third] = text.args as [Term, Term, Term];
  if (text.op === "concat") return sum(text.args.map(length), [...text.args.map(() => 1), 0]);
  if (text.op === "ite") return ite(first, length(second), length(third));
  if (text.op !== "substr") return make("length", "Int", [text], { low: 0, high: MAX_LENGTH });
  return max(ZERO, subtract(min(add(second, third), length(first)), second));
}

/** Up to `count` units from `position`, or from the start if that is negative. */
export function substring(text: Term, position: Term, count: Term): Term {
  const start = max(ZERO, position);
  const [whole, from, size] = [textOf(text), numberOf(start), numberOf(count)];
  if (whole === undefined || from === undefined || size === undefined) {
    return make("substr", "String", [text, start, count]);
  }
  return constant(whole.slice(from, from + Math.max(0, size)));
}

const TESTS = {
  prefix: (text: string, part: string) => text.startsWith(part),
  suffix: (text: string, part: string) => text.endsWith(part),
  contains: (text: string, part: string) => text.includes(part),
};

function startsOrEndsWith(op: keyof typeof TESTS, whole: readonly Term[], parts: readonly Term[]): boolean {
  const from = (start: number): boolean => parts.every((part, i) => whole[start + i] === part);
  return op === "contains" ? whole.some((_, i) => from(i)) : from(op === "prefix" ? 0 : whole.length - parts.length);
}

export function has(op: keyof typeof TESTS, text: Term, part: Term): Term {
  const sought = textOf(part);
  if (sought === "" || text === part) return TRUE;
  if (sought === undefined && constantLeaves(part)) return mapLeaves(part, (leaf) => has(op, text, leaf));
  if (text.op === "concat" && startsOrEndsWith(op, text.args, partsOf(part))) return TRUE;
  if (sought !== undefined && constantLeaves(text)) {
    return mapLeaves(text, (leaf) => constant(TESTS[op](textOf(leaf)!, sought)));
  }
  if (sought !== undefined && text.op === "concat") {
    const pieces = op === "contains" ? text.args : [text.args.at(op === "prefix" ? 0 : -1)!];
    for (const piece of pieces.map(textOf)) {
      if (piece !== undefined && TESTS[op](piece, sought)) return TRUE;
      if (piece !== undefined && op !== "contains" && !TESTS[op](sought, piece)) return FALSE;
    }
  }
  return make(op, "Bool", [text, part]);
}

export function indexOf(text: Term, part: Term): Term {
  if (isConstant(text) && isConstant(part)) return constant(textOf(text)!.indexOf(textOf(part)!));
  return make("indexOf", "Int", [text, part], { low: -1, high: MAX_LENGTH });
}

/** Whether JavaScript's own engine might take very long: a repeated group on more than a short text, or adjoining repeats on a long one. */
export const mayStall = (pattern: string, text: string): boolean =>
  (text.length > SHORT_TEXT && /\)[*+{]/.test(pattern)) || (text.length > LONG_TEXT && ADJOINING_REPEATS.test(pattern));

function testKnown(literal: string, text: Term): Term {
  const [pattern, flags] = splitPattern(literal);
  if (!mayStall(pattern, textOf(text)!)) return constant(textOf(text)!.search(new RegExp(pattern, flags)) >= 0);
  const isIn = (bound: "lower" | "upper"): boolean | undefined => {
    const re = new Languages();
    try {
      return re.accepts(regexLanguage(re, pattern, flags)[bound], textOf(text)!);
    } catch (error) {
      if (error instanceof TooManyStates) return undefined;
      throw error;
    }
  };
  if (isIn("lower") === true) return TRUE;
  return isIn("upper") === false ? FALSE : make("matches", "Bool", [text], { value: literal });
}

/** `literal` is a regular expression as `flags/pattern`, tested from the start of `text`. */
export function matches(text: Term, literal: string): Term {
  if (!constantLeaves(text)) return make("matches", "Bool", [text], { value: literal });
  return mapLeaves(text, (leaf) => testKnown(literal, leaf));
}

export function splitPattern(literal: string): [pattern: string, flags: string] {
  const slash = literal.indexOf("/");
  return [literal.slice(slash + 1), literal.slice(0, slash)];
}
