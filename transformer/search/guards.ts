// Tests that a program could make of one value, drawn from the constants of a claim. Each is only a guess.
import { expand } from "../evaluate/data/unknown.js";
import type { Value } from "../evaluate/values/types.js";
import { when } from "../evaluate/values/value.js";
import { le, lt } from "../smt/arithmetic.js";
import { and, any, eq, not } from "../smt/logic.js";
import { has, matches, splitPattern, textOf } from "../smt/strings.js";
import { constant, type Term } from "../smt/term.js";
import type { Datum } from "../kernel/proof.js";

export interface Guard {
  readonly holds: Term;
  /** As code, given the value's name. */
  text(name: string): string;
}

interface Test {
  of(term: Term): Term;
  text(name: string): string;
}

const MAX_TESTS = 6;
const METHODS = { suffix: "endsWith", prefix: "startsWith", contains: "includes" } as const;

const negated = (test: Test): Test => ({ of: (term) => not(test.of(term)), text: (name) => `!${test.text(name)}` });
const both = (a: Test, b: Test): Test => ({
  of: (term) => and(a.of(term), b.of(term)),
  text: (name) => `${a.text(name)} && ${b.text(name)}`,
});

function oneOf(texts: readonly string[]): Test {
  return {
    of: (term) => any(texts.map((text) => eq(term, constant(text)))),
    text: (name) => `[${texts.map((text) => JSON.stringify(text)).join(", ")}].includes(${name})`,
  };
}

function testIn({ op, args, value }: Term): Test[] {
  if (op === "matches") {
    const [pattern, flags] = splitPattern(value as string);
    return [{ of: (term) => matches(term, value as string), text: (name) => `/${pattern}/${flags}.test(${name})` }];
  }
  const part = args.find((arg) => textOf(arg) !== undefined);
  if (!part || (op !== "suffix" && op !== "prefix" && op !== "contains")) return [];
  return [
    { of: (term) => has(op, term, part), text: (name) => `${name}.${METHODS[op]}(${JSON.stringify(part.value)})` },
  ];
}

function stringTests(terms: readonly Term[], stated: readonly Datum[]): Test[] {
  const lists = stated.map((arg) => [arg].flat()).filter((list) => list.every((item) => typeof item === "string"));
  const found = [...terms.flatMap(testIn), ...lists.map(oneOf)];
  const tests = [...new Map(found.map((test) => [test.text(""), test])).values()].slice(0, MAX_TESTS);
  const signed = [...tests, ...tests.map(negated)];
  return [...signed, ...tests.flatMap((first, i) => signed.slice(i + 1).map((second) => both(first, second)))];
}

/** The loosest first. */
function numberTests(terms: readonly Term[], stated: readonly Datum[]): Test[] {
  const compared = terms.flatMap(({ op, args }) => (op === "le" ? args.map(({ value }) => value) : []));
  const limits = [...new Set([...stated, 0, ...compared])]
    .filter((limit): limit is number => typeof limit === "number" && Math.abs(limit) < 2 ** 31)
    .slice(0, MAX_TESTS / 2)
    .sort((a, b) => a - b);
  const bound = (operator: string, limit: number, of: (term: Term, limit: Term) => Term): Test => ({
    of: (term) => of(term, constant(limit)),
    text: (name) => `${name} ${operator} ${limit}`,
  });
  const above = limits.flatMap((n) => [bound(">=", n, (a, b) => le(b, a)), bound(">", n, (a, b) => lt(b, a))]);
  const below = limits.toReversed().flatMap((n) => [bound("<=", n, le), bound("<", n, lt)]);
  return [...below, ...above, ...above.flatMap((low) => below.map((high) => both(low, high)))];
}

/** `terms` are those of the violation, and `stated` the arguments of the contract. */
export function guardsOn(value: Value, terms: readonly Term[], stated: readonly Datum[]): Guard[][] {
  const cases = expand(value);
  return (["string", "number"] as const).flatMap((kind) => {
    if (!cases.some(({ alt }) => alt.kind === kind)) return [];
    const isKind = (name: string): string => (cases.length > 1 ? `typeof ${name} === "${kind}" && ` : "");
    const guard = (test: Test): Guard => ({
      holds: when(cases, (alt) => {
        if (alt.kind !== kind) return false;
        return alt.kind === "number" ? and(not(alt.nan), test.of(alt.real)) : test.of(alt.term);
      }),
      text: (name) => isKind(name) + test.text(name),
    });
    return [(kind === "string" ? stringTests : numberTests)(terms, stated).map(guard)];
  });
}
