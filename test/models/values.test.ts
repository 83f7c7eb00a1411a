import * as dateFns from "date-fns";
import * as locales from "date-fns/locale";
import dayjs from "dayjs";
import { Decimal } from "decimal.js";
import fc from "fast-check";
import * as uuid from "uuid";
import { describe, expect, test } from "vitest";
import * as localesModel from "../../models/date-fns/locales.js";
import * as dateFnsModel from "../../models/date-fns/main.js";
import dayjsModel from "../../models/dayjs/main.js";
import { Decimal as DecimalModel } from "../../models/decimal.js";
import * as uuidModel from "../../models/uuid.js";
import { expectModelToCover, unsigned } from "./differential.js";

const time = fc.oneof(fc.integer({ min: 1.6e12, max: 1.6e12 + 2e8 }), fc.constantFrom(NaN, 1.6e12));
const moment = fc.oneof(
  time,
  time.map((each) => new Date(each)),
  fc.constantFrom("2020-09-14", "soon"),
);
const amount = fc.constantFrom(0, 1, -2, 1.5, NaN);

describe("date-fns", () => {
  const UNCOMPARED = ["setDefaultOptions"];
  const span = fc.record({ start: moment, end: moment });
  function argumentsOf(name: string): fc.Arbitrary<unknown[]> {
    if (/^each.*Interval$|^areIntervals|^getOverlapping/.test(name))
      return fc.tuple(span, name.startsWith("each") ? fc.constant({ step: 2000 }) : span);
    if (/^(isWithinInterval|clamp)$/.test(name)) return fc.tuple(moment, span);
    if (/^(max|min)$/.test(name)) return fc.tuple(fc.array(moment, { maxLength: 2 }));
    if (name === "closestTo") return fc.tuple(moment, fc.array(moment, { maxLength: 2 }));
    if (/^(format|formatDate|lightFormat)$/.test(name)) return fc.tuple(moment, fc.constant("yyyy"));
    if (/^(parse|isMatch)/.test(name)) return fc.constantFrom(["2020-09-14", "yyyy-MM-dd", 0], ["soon", "y", 0]);
    return fc.oneof(fc.tuple(moment), fc.tuple(moment, /^(add|sub|set|next|prev)/.test(name) ? amount : moment));
  }
  /** A list is known by its length and its first date. */
  const shown = (value) =>
    value instanceof Date
      ? { time: value.getTime() }
      : Array.isArray(value)
        ? { length: value.length, areDates: value.every((each) => each instanceof Date) }
        : value?.start
          ? [shown(value.start), shown(value.end)]
          : value;

  test("each function gives its kind of result, and neither changes nor returns a date that it is given", async () => {
    for (const name of Object.keys(dateFnsModel).filter((each) => !UNCOMPARED.includes(each)))
      await expectModelToCover(
        { name: "date-fns", real: dateFns, model: dateFnsModel, runs: 10 },
        argumentsOf(name),
        (library, args) => {
          const before = JSON.stringify(args);
          const result = library[name](...args);
          const isShared = result instanceof Date && args.flat().includes(result);
          const times = args.map((arg) => new Date(arg as Date).getTime());
          return unsigned([name, shown(result), isShared, before === JSON.stringify(args), times]);
        },
      );
  });

  test("the locales are the package's", () => {
    expect(Object.keys(localesModel).filter((name) => !(name in locales))).toEqual(["default"]);
  });
});

describe("dayjs", async () => {
  const PLUGINS = `utc timezone isBetween isSameOrAfter isSameOrBefore isToday isTomorrow isYesterday isLeapYear
    relativeTime quarterOfYear weekOfYear isoWeek dayOfYear customParseFormat`;
  for (const name of PLUGINS.split(/\s+/)) dayjs.extend((await import(`dayjs/plugin/${name}.js`)).default);
  const unit = fc.constantFrom("day", "month", "hour", "week");
  const args = fc.oneof(fc.tuple(), fc.tuple(amount), fc.tuple(fc.oneof(amount, moment), unit, fc.boolean()));

  test("each method gives its kind of result", async () => {
    for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(dayjsModel())).slice(1)) {
      expect(dayjs()[name]).toBeTypeOf("function");
      const given = /^(get|startOf|endOf)$/.test(name)
        ? fc.tuple(unit)
        : name === "set"
          ? fc.tuple(unit, amount)
          : args;
      await expectModelToCover(
        { name: "dayjs", real: dayjs, model: dayjsModel, runs: 20 },
        fc.tuple(moment, /^(format|tz|locale)$/.test(name) ? fc.constantFrom([], ["UTC"]) : given),
        (library, [start, given]) => {
          const result = library(start)[name](...given);
          const time =
            result instanceof Date || /^to(ISOString|JSON)$/.test(name) ? [new Date(result).getTime()] : undefined;
          return unsigned([name, time ?? (result?.isSame ? "a day" : result)]);
        },
      );
    }
  });
});

test("uuid gives and accepts only text of one form", () =>
  expectModelToCover(
    { name: "uuid", real: uuid, model: uuidModel },
    fc.tuple(
      fc.constantFrom("v1", "v3", "v4", "v5", "v6", "v7", "validate", "version"),
      fc.oneof(
        fc.uuid(),
        fc.uuid().map((id) => id.toUpperCase()),
        fc.string(),
      ),
    ),
    (library, [name, text]) => {
      const args = /^v[35]$/.test(name) ? [text, library[name].URL] : name.length > 2 ? [text] : [];
      return [library[name](...args), library.NIL, library.MAX, library.v3.DNS, library.v5.URL];
    },
  ));

describe("decimal.js", () => {
  const EDGES = `0 -0 1e-400 -1e-400 1e400 -1e400 Infinity NaN 0.1 0.3 0x1.8 1_0 oops 500 500.00000000000000000001
    499.99999999999999999999 500.00000000000000000002 9007199254740993 9007199254740991.5 0.30000000000000001 1e-320`;
  const value = fc.oneof(
    fc.constantFrom(...EDGES.split(/\s+/)),
    fc.integer({ min: -3, max: 3 }),
    fc.integer().map((cents) => (cents / 1000).toFixed(3)),
    fc.double(),
  );
  const sideOf = (x: Decimal) => (x.isNaN() ? 0 : x.cmp(x.toNumber()));
  /** A model's Decimal stands for a real one if it has the same double, and lies on the same side of it. */
  const shown = (x) =>
    x instanceof Decimal
      ? [x.toNumber(), sideOf(x)]
      : x instanceof DecimalModel
        ? [x.nearest, x.isNaN() ? 0 : x.side]
        : x;
  const PLACES = /^to(DP|DecimalPlaces|SD|SignificantDigits|Fixed|Precision|Exponential)$/;
  const SLOW = /^(pow|toPower|exp|ln|log)$/;

  function operands(name: string, count: number) {
    if (PLACES.test(name)) return fc.tuple(value, fc.option(fc.nat(3), { nil: undefined }), fc.nat(8));
    const operand = SLOW.test(name) ? fc.nat(3) : value;
    return fc.tuple(...Array.from({ length: name === "toNearest" ? 2 : count }, () => operand));
  }
  const compare = (name: string, count: number, call) =>
    expectModelToCover(
      { name: "decimal.js", real: Decimal, model: DecimalModel, runs: 40 },
      operands(name, count),
      (library, args) => {
        // Each operand is given as it is, so that only the operation has choices to make.
        const from = (given) => {
          const real = new Decimal(given === "oops" ? 0 : given);
          return library === Decimal ? real : Object.assign(new library(0), { nearest: +real, side: sideOf(real) });
        };
        return unsigned([name, shown(call(library, args, from))]);
      },
    );

  test("the constructor", () => compare("new", 1, (library, [given]) => new library(given)));

  test.each(Object.getOwnPropertyNames(DecimalModel.prototype).slice(1))("%s", (name) =>
    compare(name, DecimalModel.prototype[name].length + 1, (_, [self, ...args], from) =>
      from(self)[name](...(PLACES.test(name) ? args : args.map(from))),
    ),
  );

  const statics = Object.getOwnPropertyNames(DecimalModel).filter(
    (name) => !/^(length|name|prototype|set|config)$/.test(name),
  );
  test.each(statics)("Decimal.%s", (name) =>
    compare(name, DecimalModel[name].length || 2, (library, args, from) =>
      typeof library[name] === "function" ? library[name](...args.map(from)) : library[name],
    ),
  );
});
