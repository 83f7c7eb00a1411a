import { expect, test } from "vitest";
import { LimitExceeded, LIMITS } from "../../transformer/limit.js";
import { constant, resetTerms, withinTerms } from "../../transformer/smt/term.js";

const useOneTerm = (times) => () => Array.from({ length: times }, () => constant(1)).length;

test("work that makes no new terms still reaches a limit, which ends with its search", () => {
  resetTerms();
  const allowed = 10 * LIMITS.usesPerTerm;
  expect(withinTerms(10, useOneTerm(allowed))).toBe(allowed);
  expect(() => withinTerms(10, useOneTerm(allowed + 1))).toThrow(LimitExceeded);
  expect(useOneTerm(allowed + 1)()).toBe(allowed + 1);
});
