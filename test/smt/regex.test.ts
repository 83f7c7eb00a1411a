// Patterns against Node's engine, through the automata and the theory of strings that proofs use.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Languages } from "../../transformer/smt/automata.js";
import { check } from "../../transformer/smt/check.js";
import { eq, not } from "../../transformer/smt/logic.js";
import { regexLanguage } from "../../transformer/smt/regex.js";
import { has, length, matches } from "../../transformer/smt/strings.js";
import { constant, FALSE, fresh, TRUE } from "../../transformer/smt/term.js";
import { Z3Solver } from "../../transformer/smt/z3.js";
import { bundle } from "./worker-bundle.js";

const solver = new Z3Solver({ workerFile: bundle("worker") });
afterAll(() => solver.stop());

const LETTERS = [..."aaabbAk1 ./\n\r-\\ſKßé😀😁𐐀𐐨", "\ud83d", "\ude00"];
const texts = fc.array(fc.constantFrom(...LETTERS), { maxLength: 4 }).map((letters) => letters.join(""));
const SAMPLES = ["", ...LETTERS, ...fc.sample(texts, { seed: 1, numRuns: 40 })];

const input = fresh("input", "String", []);
const ask = (...formulas) => check(solver, formulas, { strings: true, read: [input] }).answer;

/** Each sample must be on the side of each bound that Node's answer demands. */
function expectBounds(pattern, flags, samples) {
  const re = new Languages();
  const { upper, lower } = regexLanguage(re, pattern, flags);
  const isMisplaced = (text) =>
    new RegExp(pattern, flags).test(text) ? !re.accepts(upper, text) : re.accepts(lower, text);
  expect(samples.filter(isMisplaced)).toEqual([]);
}

/** Asks whether the test can give `answer` on `text`, which is pinned indirectly so that Node's engine is not asked. */
function canAnswer(pattern, flags, text, answer) {
  const tested = matches(input, `${flags}/${pattern}`);
  const pinned = [has("prefix", input, constant(text)), eq(length(input), constant(text.length))];
  return ask(...pinned, answer ? tested : not(tested)).is;
}

test.each([
  [/^[a-z0-9-]+$/, "my-app"],
  [/@example\.com$/i, "a@EXAMPLE.com"],
  [/^a|b$|^(?:c|d$)/, "xb"],
  [/(^|\/)\.\.(\/|$)/, "a/../b"],
  [/^\d{3}-\d{2,4}x{2,}$/, "123-45xx"],
  [/^(?!.*\.\.)(?=.*\d)[\w.]+$/, "a.1"],
  [/^a.b$/s, "a\nb"],
  [/^b$/m, "a\nb\nc"],
  [/\bdrop\b/i, "a DROP b"],
  [/^[k-s]+$/iu, "ſK"],
  [/^[^k]é$/i, "\u212aÉ"],
  [/^😀+$/u, "😀😀"],
  [/a(?:$)?/y, "ab"],
])("%s is exact", ({ source, flags }, accepted) => {
  const { upper, lower } = regexLanguage(new Languages(), source, flags);
  expect(upper).toBe(lower);
  expect(accepted).toMatch(new RegExp(source, flags));
  expectBounds(source, flags, [accepted, `${accepted}\n`, `x${accepted}`, accepted.slice(1), ...SAMPLES]);
  expect(canAnswer(source, flags, accepted, true)).toBe("sat");

  const tested = matches(input, `${flags}/${source}`);
  expect(ask(tested).model.get(input)).toMatch(new RegExp(source, flags));
  expect(ask(not(tested)).model.get(input)).not.toMatch(new RegExp(source, flags));
});

test.each([
  [/^[a-z0-9-]+$/, /\//, "unsat"],
  [/^[a-z0-9-]+/, /\//, "sat"],
  [/^[a-z]+$/m, /\//, "sat"],
  [/^(?!.*\.\.)[\w.]+$/, /\.\./, "unsat"],
  [/^(?!\.\.)[\w.]+$/, /\.\./, "sat"],
])("that a string matches both %s and %s is %s", (first, second, verdict) => {
  expect(ask(...[first, second].map(({ source, flags }) => matches(input, `${flags}/${source}`))).is).toBe(verdict);
});

test("a pattern that is known only between bounds rules out neither answer", () => {
  expect(canAnswer("^(a|b)\\1$", "", "aa", true)).toBe("sat");
  expect(canAnswer("^(a|b)\\1$", "", "ab", false)).toBe("sat");
});

test("a known text on which Node's engine would stall is decided by the automata", () => {
  const many = "a".repeat(60);
  expect(matches(constant(many), "/^(a+)+$")).toBe(TRUE);
  expect(matches(constant(`${many}!`), "/^(a+)+$")).toBe(FALSE);
  expect(matches(constant(many), "/^(a+)+\\1$").op).toBe("matches");
});

test.each([
  ["(", ""],
  ["[\\q{ab}]", "v"],
  ["(".repeat(5000) + ")".repeat(5000), ""],
])("nothing is claimed of a pattern that is invalid, or past the limits (%#)", (pattern, flags) => {
  const re = new Languages();
  const { upper, lower } = regexLanguage(re, pattern, flags);
  expect(upper).toBe(re.all);
  expect(lower).toBe(re.none);
});

test("patterns that blow up stay within the budget, and right", () => {
  expectBounds("(?:a(?=b)|b(?=a))".repeat(60), "", ["", "ab", "ab".repeat(30), "ab".repeat(31)]);
  expectBounds("^(?:a{65536}){65536}$", "", ["", "a"]);
});

test("the bounds hold for generated patterns", () => {
  const atoms = String.raw`a a b k ſ ß 😀 𐐀 . \d \w \W \s \S \n [ab] [^a] [^] [] [a-z] [^\W] \ud83d \ude00 \p{Lu} \1 \c`;
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((options) => options.join("|")),
    sequence: fc.array(tie("term"), { maxLength: 3 }).map((terms) => terms.join("")),
    term: fc.oneof(
      { maxDepth: 2 },
      { weight: 3, arbitrary: fc.tuple(fc.constantFrom(...atoms.split(" ")), tie("count")).map((p) => p.join("")) },
      { weight: 2, arbitrary: fc.constantFrom("^", "^", "$", "$", "\\b", "\\B") },
      {
        weight: 2,
        arbitrary: fc
          .tuple(
            fc.constantFrom("(", "(?:", "(?=", "(?!", "(?<=", "(?<!"),
            tie("pattern"),
            fc.constant(")"),
            tie("count"),
          )
          .map((parts) => parts.join("")),
      },
    ),
    count: fc.constantFrom("", "", "", "", "", "*", "+", "?", "*?", "{2}", "{0}", "{1,2}", "{2,}"),
  }));
  const flags = fc.constantFrom("", "", "i", "m", "s", "u", "iu", "msu", "y", "gi");
  const property = fc.property(pattern, flags, texts, (source, chosen, text) => {
    try {
      new RegExp(source, chosen);
    } catch {
      fc.pre(false);
    }
    expectBounds(source, chosen, SAMPLES);
    expect(canAnswer(source, chosen, text, new RegExp(source, chosen).test(text))).not.toBe("unsat");
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.REGEX_RUNS ?? 200) });
});
