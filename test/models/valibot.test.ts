import fc from "fast-check";
import * as valibot from "valibot";
import { expect, test } from "vitest";
import * as model from "../../models/valibot/main.js";
import { expectModelToCover, unsigned } from "./differential.js";

/** Makes a schema with a library, and inputs that mostly pass it. */
interface Sample {
  build: (v) => unknown;
  input: fc.Arbitrary<unknown>;
}

const ID = "6BA7B810-9dad-11d1-80b4-00c04fd430c8";
const number = fc.constantFrom(0, 1, 2, 2.5, -1, NaN, Infinity, 2 ** 60);
const text = fc.constantFrom("", "a", " Ab ", "😀", "12", "a@b.co", ID, "__proto__", "https://a.example");
const scalar = fc.oneof(number, text, fc.constantFrom(undefined, null, true));
const mostly = (input: fc.Arbitrary<unknown>) =>
  fc.oneof({ arbitrary: input, weight: 6 }, { arbitrary: scalar, weight: 1 });

const piped = (type: string, input: fc.Arbitrary<unknown>, names: string, ...args: unknown[]): Sample[] =>
  names.split(" ").map((name) => ({ build: (v) => v.pipe(v[type](), v[name](...args)), input }));

const LEAVES: Sample[] = [
  ...piped("number", number, "minValue maxValue gtValue ltValue multipleOf value notValue", 1),
  ...piped("number", number, "integer safeInteger finite brand readonly"),
  ...piped("string", text, "minLength maxLength length", 1),
  ...piped("string", text, "startsWith endsWith includes excludes", "a"),
  ...piped("string", text, "nonEmpty email uuid url trim toLowerCase toUpperCase toNumber"),
  ...piped("string", text, "regex", /^\d+$/),
  ...["boolean", "any", "null", "undefined"].map((name) => ({ build: (v) => v[name](), input: scalar })),
  { build: (v) => v.picklist([1, "a", NaN]), input: scalar },
  { build: (v) => v.enum({ a: 1, 1: "a", b: "12" }), input: scalar },
  { build: (v) => v.date(), input: fc.constantFrom(new Date(0), new Date(NaN)) },
];

function around(name: string, a: Sample, b: Sample, preset: unknown): Sample {
  const fields = fc.record({ a: mostly(a.input), b: mostly(b.input), constructor: a.input }, { requiredKeys: [] });
  const entries = (v) => ({ a: a.build(v), b: v.optional(b.build(v), preset) });
  const either = fc.oneof(a.input, b.input, fc.constantFrom(undefined, null));
  if (/bject$/.test(name)) return { build: (v) => v[name](entries(v)), input: fields };
  if (/^(pick|omit|partial)$/.test(name)) return { build: (v) => v[name](v.object(entries(v)), ["a"]), input: fields };
  if (name === "record") return { build: (v) => v.record(v.string(), a.build(v)), input: fields };
  if (name === "array") return { build: (v) => v.array(a.build(v)), input: fc.array(a.input, { maxLength: 2 }) };
  if (name === "tuple")
    return { build: (v) => v.tuple([a.build(v), b.build(v)]), input: fc.tuple(a.input, b.input, scalar) };
  if (name === "union") return { build: (v) => v.union([a.build(v), b.build(v)]), input: either };
  if (name === "pipe") return { build: (v) => v.pipe(a.build(v), b.build(v)), input: either };
  if (name !== "variant") return { build: (v) => v[name](a.build(v), preset), input: either };
  const options = (v) => [v.object({ a: a.build(v) }), v.object({ a: v.any(), b: b.build(v) })];
  return { build: (v) => v.variant("a", options(v)), input: fields };
}

const WRAPPERS = `object strictObject looseObject pick omit partial record array tuple union pipe variant optional
  exactOptional nullable nullish fallback`.split(/\s+/);

const { sample } = fc.letrec<{ sample: Sample }>((tie) => ({
  sample: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...LEAVES),
    fc
      .tuple(fc.constantFrom(...WRAPPERS), tie("sample"), tie("sample"), fc.oneof(scalar, fc.constant(undefined)))
      .map((args) => around(...args)),
  ),
}));

const uses = sample.chain(({ build, input }) => fc.tuple(fc.constant(build), mostly(input)));
const pair = { name: "valibot", real: valibot, model, runs: 1500 };

test("every export of the model is valibot's", () => {
  expect(Object.keys(model).filter((name) => !(name in valibot))).toEqual([]);
});

test("what valibot accepts, the model accepts with the same output", () =>
  expectModelToCover(pair, uses, (v, [build, input]) => v.is(build(v), input) && unsigned([v.parse(build(v), input)])));

test("checks and transforms see the values that pass", () =>
  expectModelToCover(
    { ...pair, runs: 200 },
    uses.filter(([build, input]) => valibot.is(build(valibot) as never, input)),
    (v, [build, input], note) => {
      const seen = (value) => (note(unsigned([value])), true);
      const steps = [v.check(seen), v.forward(v.partialCheck([], seen), []), v.transform(seen), v.custom(seen)];
      return v.safeParse(v.pipe(build(v), ...steps), input);
    },
  ));
