import * as toolkit from "es-toolkit";
import fc from "fast-check";
import lodash from "lodash";
import * as lodashEs from "lodash-es";
import { describe, expect, test } from "vitest";
import * as toolkitModel from "../../models/es-toolkit.js";
import * as lodashModel from "../../models/lodash/lodash.js";
import { expectModelToCover, unsigned } from "./differential.js";

const number = fc.oneof(fc.integer({ min: -2, max: 5 }), fc.constantFrom(0.5, 1.005, 2.675, -1.5, NaN));
const extreme = fc.oneof(number, number, fc.constantFrom(Infinity, -Infinity, 1e21, 4.999999999999999), fc.double());
const key = fc.constantFrom("a", "b", "c", "length", "constructor", "__proto__", "a.b", "b[0]", "0");
const scalar = fc.oneof(number, key, fc.constantFrom(undefined, null, true, false, ""));
const short = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 4 });
const row = fc.record(
  { a: fc.oneof(scalar, fc.record({ b: scalar })), b: fc.oneof(number, short(number)) },
  { requiredKeys: [] },
);
const table = fc.dictionary(key, fc.oneof(scalar, row), { maxKeys: 3, noNullPrototype: true });
const list = fc.oneof(short(scalar), short(row), short(number), short(fc.oneof(scalar, short(scalar))));
const optional = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });

/** Stands for a function that notes its arguments and gives these answers in turn. */
class Answers {
  constructor(readonly values: unknown[]) {}
}
const answering = (values: fc.Arbitrary<unknown>) => short(values).map((each) => new Answers(each));
const callback = answering(scalar);
const shorthand = fc.oneof(callback, callback, key, row, fc.tuple(key, scalar), fc.constant(undefined));
const collection = fc.oneof(list, list, table, fc.constantFrom(null, undefined, "ab"));
const anything = fc.oneof(scalar, list, table, fc.constant(new Map([[1, 2]])), fc.constant(new Date(0)));

const unboxed = (value) => (value instanceof String ? `${value}` : value);

/** A key `__proto__` may have made an array or a row the prototype of a result. */
function withPrototype(result) {
  const prototype = result ? Object.getPrototypeOf(result) : null;
  return prototype && prototype.constructor?.prototype !== prototype ? [{ ...result }, prototype] : result;
}

type Signatures = [names: string, ...parameters: fc.Arbitrary<unknown>[]][];

function fuzz(name: string, real: object, model: object, signatures: Signatures, isVague: (name: string) => boolean) {
  const listed = signatures.flatMap(([names, ...parameters]) => names.split(" ").map((each) => ({ each, parameters })));

  test("every export is the package's, and those that are written out are compared", () => {
    expect(Object.keys(model).filter((each) => typeof real[each] !== "function")).toEqual([]);
    expect(Object.keys(model).filter((each) => !isVague(each) && !listed.some((it) => it.each === each))).toEqual([]);
  });

  test.each(listed)("$each", ({ each, parameters }) =>
    expectModelToCover(
      { name, real, model, runs: name === "lodash-es" ? 20 : 60 },
      fc.tuple(...parameters),
      async (library, given, note) => {
        const args = given.map((arg) => {
          if (!(arg instanceof Answers)) return arg;
          let calls = 0;
          return (...seen) => (note(unsigned(seen.map(unboxed))), arg.values[calls++]);
        });
        return unsigned([
          withPrototype(await library[each](...args)),
          given.filter((arg) => !(arg instanceof Answers)),
        ]);
      },
    ),
  );
}

const isHandedOver = (model) => (name) => model[name].name === "handed";
const textsOf = (model) => Object.keys(model).filter((name) => model[name].name === "someText");

describe.each([
  ["lodash", lodash],
  ["lodash-es", lodashEs],
])("%s", (name, real) =>
  fuzz(
    name,
    real,
    lodashModel,
    [
      ["chunk take takeRight drop dropRight sampleSize", optional(list), optional(extreme)],
      ["head first last tail initial compact flatten uniq sum mean max min", optional(list)],
      ["shuffle sample values keys size toPairs entries", collection],
      ["findIndex takeWhile uniqBy sumBy meanBy maxBy minBy", optional(list), shorthand],
      ["union difference intersection zip concat", list, list, list],
      ["unionBy differenceBy", list, list, fc.oneof(callback, key)],
      ["without includes", list, scalar],
      ["includes", collection, scalar],
      ["fromPairs", short(fc.tuple(key, scalar))],
      ["forEach each forOwn", collection, callback],
      ["map flatMap filter reject partition find some every groupBy keyBy countBy sortBy", collection, shorthand],
      ["mapValues mapKeys", collection, shorthand],
      ["orderBy", short(row), short(key), short(fc.constantFrom("asc", "desc"))],
      ["reduce", collection, callback],
      ["reduce", collection, callback, scalar],
      ["clamp inRange", fc.oneof(extreme, scalar), optional(extreme), optional(extreme)],
      ["round floor ceil", extreme, optional(number)],
      ["random", optional(number), optional(number)],
      ["range", number, optional(number), optional(number)],
      ["times", number, optional(callback)],
      ["pick omit", optional(table), fc.oneof(key, short(fc.constantFrom("a", "b", "length", "toString")))],
      ["pickBy omitBy", optional(table), shorthand],
      ["get has", fc.oneof(row, anything), fc.oneof(key, short(key)), scalar],
      ["isEqual defaultTo isMatch", anything, anything],
      ["isNil isNull isUndefined isArray isFunction isFinite isInteger isSafeInteger isString isNumber", anything],
      ["isBoolean isNaN isObject isPlainObject isDate isError isRegExp isEmpty castArray identity noop", anything],
      ["toNumber toFinite toInteger", fc.oneof(anything, extreme, fc.constantFrom(" 1 ", "0x1f", "-0x1", "0b1"))],
      [
        `startsWith endsWith ${textsOf(lodashModel)
          .filter((each) => each !== "uniqueId")
          .join(" ")}`,
        key,
      ],
    ],
    (each) => isHandedOver(lodashModel)(each) || each === "uniqueId" || each === "mixin",
  ),
);

describe("es-toolkit", () =>
  fuzz(
    "es-toolkit",
    toolkit,
    toolkitModel,
    [
      ["chunk take takeRight drop dropRight", list, extreme],
      ["sampleSize", fc.array(scalar, { minLength: 2, maxLength: 4 }), fc.nat(2)],
      ["head last tail compact uniq shuffle sample flatten", list],
      ["sum mean median", short(number)],
      ["union difference intersection zip", list, list],
      ["unionBy differenceBy", list, list, callback],
      ["without", list, scalar],
      ["takeWhile uniqBy partition groupBy countBy flatMap", list, callback],
      ["keyBy", short(scalar), callback],
      ["maxBy minBy sumBy meanBy", list, answering(extreme)],
      ["orderBy sortBy", short(row), short(key), short(fc.constantFrom("asc", "desc"))],
      ["clamp inRange random randomInt", extreme, optional(extreme), optional(extreme)],
      ["range", number, optional(number), optional(number)],
      ["round", extreme, optional(number)],
      ["pick omit", table, short(key)],
      ["pickBy omitBy mapValues mapKeys", table, callback],
      ["isNil isNotNil isNull isUndefined isString isNumber isBoolean isFunction identity noop", anything],
      ["isEqual isPlainObject isDate isError invariant assert", anything, key],
      ["delay", fc.constant(0)],
      [textsOf(toolkitModel).join(" "), key],
    ],
    (each) => isHandedOver(toolkitModel)(each) || each === "retry",
  ));

test("es-toolkit's retry makes one attempt more than its retries", () =>
  expectModelToCover(
    { name: "es-toolkit", real: toolkit, model: toolkitModel },
    fc.record({ failures: fc.nat(3), retries: optional(number), answers: optional(short(fc.boolean())) }),
    (library, { failures, retries, answers }, note) => {
      const shouldRetry = answers && ((_, attempts) => (note(attempts), answers.shift()));
      const attempt = () => (note("attempt"), failures-- > 0 ? Promise.reject(new RangeError()) : "done");
      return library.retry(attempt, shouldRetry ? { retries, shouldRetry } : retries);
    },
  ));
