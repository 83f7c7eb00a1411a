import fc from "fast-check";
import { test, vi } from "vitest";

const { oneof, constantFrom, array, tuple, option } = fc;
const small = fc.integer({ min: -1, max: 3 });
const text = constantFrom("", "a", " a ", "ab", "Ab@c.de", "😀😀", "2", "https://a.b/\t", "0".repeat(36));
const scalar = oneof(small, text, constantFrom(1.5, NaN, Infinity, 2 ** 53, true, null, undefined));
const key = constantFrom("a", "b", "2");
const data = fc.letrec((tie) => ({
  value: oneof({ maxDepth: 2 }, scalar, array(tie("value"), { maxLength: 3 }), fc.dictionary(key, tie("value"))),
})).value;

// A schema is drawn as a function of `z`, with an input that is likely to pass it.
const drawn = (name, make, input) => ({ make, input, toString: () => name });
const step = (name, ...args) => tuple(constantFrom(...name.split(" ")), ...args);
const chain = (start, steps, input) =>
  tuple(start, array(oneof(...steps), { maxLength: 2 })).map(([first, calls]) =>
    drawn(
      `${first}${calls.map(([name, ...args]) => `.${name}(${args.map((arg) => fc.stringify(arg))})`).join("")}`,
      (z) => calls.reduce((so, [name, ...args]) => so[name](...args), first.make(z)),
      input ?? first.input,
    ),
  );
const plain = (...names) =>
  constantFrom(...names).map((name) => drawn(`z.${name}()`, (z) => name.split(".").reduce((o, k) => o[k], z)(), data));

const leaves = oneof(
  chain(
    plain("number", "coerce.number"),
    [step("min max gt lt", small), step("int positive nonnegative finite")],
    oneof(small, scalar),
  ),
  chain(
    plain("string", "coerce.string"),
    [step("min max length", small), step("startsWith includes", text), step("trim toLowerCase email uuid url")],
    text,
  ),
  plain("boolean", "coerce.boolean", "any", "null", "undefined"),
  fc.constant(drawn("z.enum", (z) => z.enum(["a", "ab"]), text)),
  fc.constant(drawn("z.nativeEnum", (z) => z.nativeEnum({ 1: "a", a: 1, b: "ab" }), scalar)),
);

const WRAPPERS = {
  optional: (schema) => schema.optional(),
  nullable: (schema) => schema.nullable(),
  default: (schema) => schema.default(2),
  catch: (schema) => schema.catch("ab"),
  refine: (schema) => schema.refine((value) => value !== undefined && value !== "a"),
  superRefine: (schema) => schema.superRefine((value, context) => value || context.addIssue({ code: "custom" })),
  transform: (schema) => schema.transform((value) => (value === 1 ? undefined : [value])),
  preprocess: (schema, z) => z.preprocess((value) => value ?? 1, schema),
};

const { schema } = fc.letrec((tie) => {
  const inner = tie("schema");
  const pair = tuple(inner, inner);
  const object = pair.map(([a, b]) =>
    drawn(
      `z.object({ a: ${a}, b: ${b} })`,
      (z) => z.object({ a: a.make(z), b: b.make(z) }),
      fc.record({ a: a.input, b: b.input, c: scalar }, { requiredKeys: [] }),
    ),
  );
  const both = (name, make, input) =>
    pair.map(([a, b]) => drawn(`${name}(${a}, ${b})`, (z) => make(z, a.make(z), b.make(z)), input(a.input, b.input)));
  return {
    schema: oneof(
      { maxDepth: 3, depthSize: "small" },
      leaves,
      tuple(inner, constantFrom(...Object.keys(WRAPPERS))).map(([of, name]) =>
        drawn(`${of}.${name}()`, (z) => WRAPPERS[name](of.make(z), z), option(of.input, { nil: undefined, freq: 3 })),
      ),
      chain(object, [
        step("partial required strict strip passthrough"),
        step("partial omit", fc.constant({ a: true })),
      ]),
      both("union", (z, a, b) => z.union([a, b]), oneof),
      both("pipe", (_, a, b) => a.pipe(b), oneof),
      both(
        "tuple",
        (z, a, b) => z.tuple([a, b]),
        (a, b) => oneof(tuple(a, b), tuple(a)),
      ),
      both(
        "array",
        (z, a) => z.array(a).max(2),
        (a) => array(a, { maxLength: 3 }),
      ),
      both(
        "record",
        (z, a) => z.record(z.string(), a),
        (a) => fc.dictionary(key, a),
      ),
      both(
        "catchall",
        (z, a, b) => z.object({ a }).catchall(b).extend({}),
        (a, b) => fc.record({ a, b }),
      ),
    ),
  };
});

const cases = schema.chain((drawn) =>
  tuple(fc.constant([drawn.make, String(drawn)]), oneof({ weight: 5, arbitrary: drawn.input }, data)),
);

test.for(["zod/v3", "zod/v4"])("what %s lets through, its model does too", async (module) => {
  vi.resetModules();
  (await import("./intrinsics.js")).oracle.module = module;
  const { expectModelToCover } = await import("./differential.js");
  const pair = { name: "zod", real: await import(module), model: await import("../../models/zod/api.js") };
  await expectModelToCover(pair, cases, (z, [[make], input]) => {
    const { success, data } = make(z).safeParse(input);
    return { success, data };
  });
});
