import fc from "fast-check";
import * as neverthrow from "neverthrow";
import * as tsPattern from "ts-pattern";
import { test } from "vitest";
import * as neverthrowModel from "../../models/neverthrow.js";
import * as tsPatternModel from "../../models/ts-pattern/main.js";
import { expectModelToCover, unsigned } from "./differential.js";

const few = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 3 });

test("neverthrow calls the same steps with the same values", () => {
  const fate = fc.constantFrom("ok", "ok", "err", "throw");
  const SOURCES =
    "ok okAsync fromThrowable fromAsyncThrowable fromPromise fromSafePromise combine combineWithAllErrors";
  const STEPS = "map mapErr andThen andThrough andTee orTee orElse asyncMap asyncAndThen asyncAndThrough";
  return expectModelToCover(
    { name: "neverthrow", real: neverthrow, model: neverthrowModel, runs: 500 },
    fc.record({
      source: fc.constantFrom(...SOURCES.split(" ")),
      fates: few(fate),
      isAsync: fc.boolean(),
      steps: few(fc.tuple(fc.constantFrom(...STEPS.split(" ")), fate)),
      end: fc.constantFrom("match", "unwrapOr", "_unsafeUnwrap", "_unsafeUnwrapErr"),
    }),
    async (library, { source, fates, isAsync, steps, end }, note) => {
      const task = () => (fates[0] === "ok" ? 1 : JSON.parse(""));
      const each = (suffix) => fates.map((it, at) => library[(it === "ok" ? "ok" : "err") + suffix](at));
      let result = source.startsWith("combine")
        ? library[isAsync ? "ResultAsync" : "Result"][source](each(isAsync ? "Async" : ""))
        : source.endsWith("Throwable")
          ? library[source](task, (error) => error.name)()
          : source.endsWith("Promise")
            ? library[source](Promise.resolve().then(task), (error) => error.name)
            : library[fates[0] === "err" ? source.replace("ok", "err") : source](0);
      for (const [at, [name, outcome]] of steps.entries())
        result = (result[name] ? result : await result)[name]((value) => {
          note([name, value]);
          if (outcome === "throw") throw new RangeError();
          if (/^map|Tee$|Map$/.test(name)) return name === "asyncMap" ? Promise.resolve(at) : at;
          return library[outcome + (name.startsWith("async") ? "Async" : "")](at);
        });
      if (!end.startsWith("_"))
        return end === "match"
          ? result.match(
              (value) => ({ value }),
              (error) => ({ error }),
            )
          : result.unwrapOr(-1);
      const settled = await result;
      try {
        return [settled.isOk(), settled.isErr(), settled[end]()];
      } catch (thrown) {
        return thrown.data;
      }
    },
  );
});

test("ts-pattern picks the same case, and selects the same values", () => {
  const scalar = fc.constantFrom(0, -0, 1, 2.5, NaN, "", "ab", null, undefined, true);
  const shapes = <T>(item: fc.Arbitrary<T>) => [
    fc.array(item, { maxLength: 2 }),
    fc.record({ a: item, b: item }, { requiredKeys: [] }),
  ];
  const input = fc.oneof(scalar, ...shapes(fc.oneof(scalar, ...shapes(scalar))));
  const LEAVES = [
    ...["any", "string", "number", "boolean", "nullish", "nonNullable"].map((name) => (P) => P[name]),
    ...["lt", "gt", "lte", "gte", "int", "finite", "positive", "negative"].map((name) => (P) => P.number[name](1)),
    ...["minLength", "maxLength", "length"].map((name) => (P) => P.string[name](2)),
    ...["startsWith", "endsWith", "includes", "regex"].map((name) => (P) => P.string[name]("b")),
    (P) => P.number.between(0, 1).or("ab"),
    (P) => P.string.optional().select("text"),
    (P) => P.instanceOf(Array),
    (P) => P.array(),
    (P) => P.select(),
    (P) => P.select("x"),
    (P, note) => P.when((value) => (note([value]), value)),
  ];
  type Build = (P, note) => unknown;
  const { pattern } = fc.letrec<{ pattern: Build }>((tie) => ({
    pattern: fc.oneof(
      { maxDepth: 2 },
      fc.oneof(
        fc.constantFrom(...LEAVES),
        scalar.map((value) => () => value),
      ),
      fc
        .tuple(
          fc.constantFrom("optional", "array", "not", "shape", "union", "intersection"),
          tie("pattern"),
          tie("pattern"),
        )
        .map(
          ([name, a, b]): Build =>
            (P, note) =>
              P[name](...(/ion$/.test(name) ? [a, b] : [a]).map((part) => part(P, note))),
        ),
      tie("pattern").map(
        (inner): Build =>
          (P, note) =>
            P.select("y", inner(P, note)),
      ),
      fc.array(tie("pattern"), { maxLength: 2 }).map(
        (parts): Build =>
          (P, note) =>
            parts.map((part) => part(P, note)),
      ),
      tie("pattern").map((inner): Build => (P, note) => ({ a: inner(P, note) })),
    ),
  }));
  return expectModelToCover(
    { name: "ts-pattern", real: tsPattern, model: tsPatternModel, runs: 1000 },
    fc.tuple(input, few(fc.tuple(fc.constantFrom("one", "two", "guard", "when"), pattern, pattern)), fc.boolean()),
    ({ match, isMatching, P }, [value, cases, isExhaustive], note) => {
      let chain = match(value);
      for (const [at, [kind, ...builds]] of cases.entries()) {
        const [first, second] = builds.map((build) => build(P, note));
        const handler = (...args) => (note(unsigned(args)), at);
        const more = kind === "two" ? [second] : kind === "guard" ? [(it) => isMatching(second, it)] : [];
        chain = kind === "when" ? chain.when(isMatching(first), handler) : chain.with(first, ...more, handler);
      }
      return isExhaustive ? chain.exhaustive() : chain.otherwise(() => "none");
    },
  );
});
