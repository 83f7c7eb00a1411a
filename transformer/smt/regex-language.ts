// Languages known between two bounds, as SMT-LIB regular expressions.
// Sound because each operation is monotone and is applied to both bounds, except `not`, which swaps them.
import type { Units } from "./regex-units.js";
import { stringLiteral } from "./text.js";

/** `lower` ⊆ the language ⊆ `upper`. They are the same text when the language is known exactly. */
export interface Language {
  upper: string;
  lower: string;
}

const exactly = (expression: string): Language => ({ upper: expression, lower: expression });

export const ALL = exactly("re.all");
export const NONE = exactly("re.none");
export const EMPTY = exactly('(str.to_re "")');
export const UNKNOWN = between(NONE, ALL);

/** A longer expression is given up, since a pattern can double its size at every group. */
const MAX_LENGTH = 200_000;
/** Z3 stalls on a class of hundreds of ranges, such as `\p{Lu}`. Those past this many are blurred into one. */
const MAX_RANGES = 24;

export function between(least: Language, most: Language): Language {
  return { upper: most.upper, lower: least.lower };
}

export function same(left: Language, right: Language): boolean {
  return left.upper === right.upper && left.lower === right.lower;
}

export function text(value: string): Language {
  return exactly(`(str.to_re ${stringLiteral(value)})`);
}

export function oneOf(units: Units): Language {
  if (units.length > MAX_RANGES) {
    const sharp = oneOf(units.slice(0, MAX_RANGES));
    const lowest = Math.min(...units.slice(MAX_RANGES).map(([from]) => from));
    return between(sharp, union([sharp, oneOf([[lowest, 0xffff]])]));
  }
  const literal = (unit: number): string => stringLiteral(String.fromCharCode(unit));
  return union(
    units.map(([from, to]) => {
      if (from === to) return text(String.fromCharCode(from));
      return exactly(to - from === 0xffff ? "re.allchar" : `(re.range ${literal(from)} ${literal(to)})`);
    }),
  );
}

export function concat(...parts: Language[]): Language {
  return combine("re.++", parts, EMPTY, NONE);
}

export function union(parts: Language[]): Language {
  return combine("re.union", parts, NONE, ALL);
}

export function both(left: Language, right: Language): Language {
  return combine("re.inter", [left, right], ALL, NONE);
}

export function not({ upper, lower }: Language): Language {
  const complement = (expression: string): string =>
    expression === ALL.upper ? NONE.upper : expression === NONE.upper ? ALL.upper : `(re.comp ${expression})`;
  return { upper: complement(lower), lower: complement(upper) };
}

export function repeat(body: Language, min: number, max: number): Language {
  if (max === 0) return EMPTY;
  if (max === 1 && min === 1) return body;
  if (max === Infinity && min > 1) return concat(repeat(body, min, min), repeat(body, 0, max));
  const operator =
    max === Infinity ? (min === 0 ? "re.*" : "re.+") : max === 1 ? "re.opt" : `(_ re.loop ${min} ${max})`;
  return { upper: `(${operator} ${body.upper})`, lower: `(${operator} ${body.lower})` };
}

function combine(operator: string, parts: Language[], neutral: Language, absorbing: Language): Language {
  const bound = (side: keyof Language): string => {
    const operands = parts.map((part) => part[side]).filter((operand) => operand !== neutral[side]);
    if (operands.includes(absorbing[side])) return absorbing[side];
    if (operands.length <= 1) return operands[0] ?? neutral[side];
    const length = operands.reduce((sum, operand) => sum + operand.length, 0);
    return length > MAX_LENGTH ? UNKNOWN[side] : `(${operator} ${operands.join(" ")})`;
  };
  return { upper: bound("upper"), lower: bound("lower") };
}
