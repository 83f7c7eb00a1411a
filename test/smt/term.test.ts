import { expect, test } from "vitest";
import { LimitExceeded, LIMITS } from "../../transformer/limit.js";
import { constant, fresh, make, resetTerms, withinTerms } from "../../transformer/smt/term.js";

const useOneTerm = (times) => () => Array.from({ length: times }, () => constant(1)).length;

test("work that makes no new terms still reaches a limit, which ends with its search", () => {
  resetTerms();
  const allowed = 10 * LIMITS.usesPerTerm;
  expect(withinTerms(10, useOneTerm(allowed))).toBe(allowed);
  expect(() => withinTerms(10, useOneTerm(allowed + 1))).toThrow(LimitExceeded);
  expect(useOneTerm(allowed + 1)()).toBe(allowed + 1);
});

test("terms are one object only if they are built alike, whatever their hashes", () => {
  resetTerms();
  const [x, text] = [fresh("x", "Int", []), fresh("text", "String", [])];
  const build = () => [
    ...[0, -0, "0", true, "true", "x"].map(constant),
    make("var", "String", [], { value: "x" }),
    ...[1, 1 + 2 ** 32].map((factor) => make("sum", "Int", [x], { coefficients: [factor, 1] })),
    ...["/a/", "/b/"].map((value) => make("matches", "Bool", [text], { value })),
    ...["Int", "Real"].flatMap((sort) => ["mul", "div"].map((op) => make(op, sort, [x, x]))),
  ];
  const terms = build();
  expect(new Set(terms).size).toBe(terms.length);
  expect(build().map(({ id }) => id)).toEqual(terms.map(({ id }) => id));
});
