import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { regexLanguage } from "../../transformer/smt/regex.js";
import { parseSexprs } from "../../transformer/smt/sexpr.js";
import { stringLiteral } from "../../transformer/smt/text.js";
import { Z3Solver } from "../../transformer/smt/z3.js";
import { bundle } from "./worker-bundle.js";

const solver = new Z3Solver({ workerFile: bundle("worker") });
afterAll(() => solver.stop());

const LETTERS = [..."aaabbAk1 ./\n\r-\\ſKßé😀😁𐐀𐐨", "\ud83d", "\ude00"];
const texts = fc.array(fc.constantFrom(...LETTERS), { maxLength: 4 }).map((letters) => letters.join(""));
const SAMPLES = ["", ...LETTERS, ...fc.sample(texts, { seed: 1, numRuns: 40 })];

/** Z3 must put each sample on the side of each bound that Node's answer demands. */
function expectBounds(pattern, flags, samples) {
  const { upper, lower } = regexLanguage(pattern, flags);
  const accepts = (text) => new RegExp(pattern, flags).test(text);
  const checks = samples.map((text) => {
    const wrong = accepts(text) ? "(not (str.in_re @ upper))" : "(str.in_re @ lower)";
    return `(push)(assert ${wrong.split("@").join(stringLiteral(text))})(check-sat)(pop)`;
  });
  const bounds = `(define-fun upper () RegLan ${upper})(define-fun lower () RegLan ${lower})`;
  const answers = parseSexprs(solver.run(`(push)${bounds}${checks.join("")}(pop)`));
  expect(samples.filter((_, index) => answers[index] !== "unsat")).toEqual([]);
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
])("%s is exact", { timeout: 60_000 }, ({ source, flags }, accepted) => {
  const { upper, lower } = regexLanguage(source, flags);
  expect(upper).toBe(lower);
  expect(accepted).toMatch(new RegExp(source, flags));
  expectBounds(source, flags, [accepted, `${accepted}\n`, `x${accepted}`, accepted.slice(1), ...SAMPLES]);

  const member = `(push)(declare-const s String)(assert (str.in_re s ${lower}))(check-sat)(get-value (s))(pop)`;
  const [, [[, { text }]]] = parseSexprs(solver.run(member));
  expect(text).toMatch(new RegExp(source, flags));
});

test.each([
  ["(", ""],
  ["[\\q{ab}]", "v"],
  ["(".repeat(5000) + ")".repeat(5000), ""],
])("nothing is claimed of a pattern that is invalid, or past the limits (%#)", (pattern, flags) => {
  expect(regexLanguage(pattern, flags)).toEqual({ upper: "re.all", lower: "re.none" });
});

test("patterns that blow up stay small and right", { timeout: 60_000 }, () => {
  expect(regexLanguage("(?:a(?=b)|b(?=a))".repeat(60), "").upper.length).toBeLessThan(300_000);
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
  const property = fc.property(pattern, flags, (source, chosen) => {
    try {
      new RegExp(source, chosen);
    } catch {
      fc.pre(false);
    }
    expectBounds(source, chosen, SAMPLES);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.REGEX_RUNS ?? 40) });
});
