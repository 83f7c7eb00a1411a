// Filing calls by their keys must change no verdict, and must spare the search.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { histories } from "../../runtime/claims/history.js";
import { calls, results } from "../../runtime/index.js";
import { unseal } from "../../runtime/registry.js";
import { anEffect } from "./support.js";

/** From text, so that no compiler changes it. */
const matchOf = (text) => Function(`return ${text}`)();

const KEYED = [
  "([id], { args }) => args[0] === id",
  "([e],{args:t})=>t[0]===e",
  "function same(now, earlier) { /* || */ return now[0] === earlier.args[0]; }",
  '([id, kind], { args: [other, how], }) => how !== "a || b" && id === other && !kind && String(id).length > 0',
  "([id, kind], { args }) => {\n// Both.\nreturn args[0] === id && args[1] === kind }",
  "([id, n], { args }) => args[0] === id && (n <= 1 || n >= 2)",
  "(now, { args }) => now?.[0] === args?.[0] && (now[1] || true)",
];
const OTHERS = [
  "([{ id }], { args: [before] }) => before.id === id",
  "([now], { args: [before] }) => now?.id === before?.id",
  "([[first]], { args: [[other]] }) => first === other",
  "([id], { args: [other, { id: unused }] }) => id === other",
  "([id], { args }) => args[1].id > 0 && args[0] === id",
  "([id], { args }) => args[1].id && args[0] === id",
  "([id], { args, result }) => result !== null && result.id === id",
  "([id], { args }) => args[0] === id || id === 1",
  "([id], { args }) => args[0] === id && id !== 0 ? false : true",
  "([id], { args }) => args[0] === id && /[(]/.test(id) || id === 1",
  "([id], { args }) => args[0] === id && `(${id}` === '' || id === 1",
  "([id], { args }) => { return args[0] === id && true, id }",
  "([id], { args }) => args[0] === id === false",
  "([id], { args }) => !args[0] === id",
  "([id], { args }) => args[0] === id + 1",
  "([id], { args }) => args[0] !== id",
  "([id], { args }) => args[0] == id",
  "([id, other], earlier) => id === other",
  "([id = 1], { args }) => args[0] === id",
  "([id], { args }) => (id = 1) && args[0] === id",
  "([id], { args }) => ++id && args[0] === id",
  "([id], { args }) => (id >>= 1, true) && args[0] === id",
  "([, id], { args: [, other] }) => other === id",
  "async (now, earlier) => now[0] === earlier[0]",
];

test.each(KEYED)("%s searches only the calls with its key", (text) => {
  for (const throwBreaks of [true, false]) {
    const history = histories(matchOf(text), { side: 1, throwBreaks })();
    for (let id = 0; id < 1000; id++) history.add({ args: [id] });
    expect(history.candidates([7])).toEqual([{ value: { args: [7] }, place: 7 }]);
  }
});

/** The same match for `followedBy`, whose second parameter is the arguments alone. */
const givenArguments = (text) =>
  text.replace(/\{ ?args(?::(.*?),?)? ?\}(?=\) ?=>)/, (_pattern, to = "args") => to).replace("earlier.args", "earlier");

describe("gives the verdicts of a full search", () => {
  const [first, second] = [anEffect(() => {}), anEffect(() => {})];
  const CLAIMS = {
    after: (match) => calls(second).after(first, match),
    notAfter: (match) => calls(second).notAfter(first, match),
    afterLatest: (match) => calls(second).afterLatest(first, match, (_now, { result }) => result !== null),
    followedBy: (match) =>
      results(first)
        .map((_result, id) => id)
        .followedBy(second, match),
  };
  const value = fc.constantFrom(
    0,
    -0,
    1,
    "1",
    NaN,
    null,
    undefined,
    false,
    { id: 1 },
    { id: 2 },
    [1],
    "12",
    new Set([1]),
  );
  const step = fc.record({ effect: fc.constantFrom(first, second), args: fc.tuple(value, value), result: value });

  /** What the monitor says at each call, and at the end. A call settles after the next has started. */
  function verdicts(claim, steps) {
    const monitor = unseal("claim", claim)[0].open();
    const verdictOf = (hook) => {
      try {
        return void hook();
      } catch (error) {
        return error.message;
      }
    };
    const made = steps.map((each) => ({ ...each, effect: unseal("effect", each.effect), outcome: "returned" }));
    const said = [...made, undefined].map((call, index) => {
      const verdict = call && verdictOf(() => monitor.start(call));
      if (index > 0) monitor.settle?.(made[index - 1]);
      return verdict;
    });
    return [...said, verdictOf(() => monitor.end?.(false))];
  }

  test.each(Object.keys(CLAIMS))("%s", (name) => {
    for (const text of [...KEYED, ...OTHERS]) {
      const match = matchOf(name === "followedBy" ? givenArguments(text) : text);
      const [filed, searched] = [CLAIMS[name](match), CLAIMS[name]((...given) => match(...given))];
      for (const steps of fc.sample(fc.array(step, { maxLength: 12 }), { seed: 1, numRuns: 150 }))
        expect(verdicts(filed, steps), text).toEqual(verdicts(searched, steps));
    }
  });
});
