// Nest and the loggers, against their models and against the door's checks.
import { Writable } from "node:stream";
import * as nest from "@nestjs/common";
import * as config from "@nestjs/config";
import fc from "fast-check";
import pLimit from "p-limit";
import pino from "pino";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import winston from "winston";
import * as nestModel from "../../models/nest/common.js";
import * as configModel from "../../models/nest/config.js";
import pinoModel from "../../models/pino.js";
import * as formatModel from "../../models/winston/format.js";
import * as winstonModel from "../../models/winston/winston.js";
import { isLibraryObject } from "../../runtime/library-objects.js";
import { expectModelToCover } from "./differential.js";

beforeEach(() => void vi.spyOn(console, "log").mockImplementation(() => {}));
afterEach(() => void vi.restoreAllMocks());

const scalar = fc.constantFrom("", "text", "%s", 0, 7, true, null, undefined);
const fields = fc.record({ message: scalar, user: fc.record({ id: scalar }) }, { requiredKeys: [] });
const loggable = fc.oneof(scalar, fields, fc.array(scalar, { maxLength: 2 }));
const logged = fc.array(loggable, { maxLength: 3 });
const NEST = { name: "@nestjs/common", real: nest, model: nestModel };

test("the model of Nest has its statuses", () => expect(nestModel.HttpStatus).toEqual(nest.HttpStatus));

test("Nest's exceptions have the status, body and class that the model gives", () =>
  expectModelToCover(
    NEST,
    fc.tuple(
      fc.constantFrom(...Object.keys(nestModel).filter((name) => name.endsWith("Exception"))),
      loggable,
      fc.constantFrom(undefined, "why", { cause: 1 }, { description: "why" }),
    ),
    (library, [name, detail, more]) => {
      const error = name === "HttpException" ? new library[name](detail, 418) : new library[name](detail, more);
      const { message, cause } = error;
      return [
        error.name,
        message,
        cause,
        error.getStatus(),
        error.getResponse(),
        error instanceof library.HttpException,
      ];
    },
  ));

test("Nest's logger leaves what it is given alone, and may call a function among it", () => {
  for (const stream of [process.stdout, process.stderr]) vi.spyOn(stream, "write").mockImplementation(() => true);
  const level = fc.constantFrom("log", "error", "warn", "debug", "verbose", "fatal");
  return expectModelToCover(NEST, fc.tuple(level, logged, fc.boolean()), ({ Logger }, [name, values, isLazy], note) => {
    const [first, ...rest] = isLazy ? [() => (note("asked"), "text"), ...values] : values;
    return [new Logger("context")[name](first, ...rest), Logger[name](first, ...rest), values];
  });
});

test("a ConfigService gives a setting, or else the fallback", () =>
  expectModelToCover(
    { name: "@nestjs/config", real: config, model: configModel },
    fc.tuple(
      fc.constantFrom("get", "getOrThrow"),
      fc.constantFrom("PATH", "NOT_SET"),
      fc.oneof(scalar, fc.constant({ infer: true })),
    ),
    ({ ConfigService }, [method, key, fallback]) => [new ConfigService()[method](key, fallback)],
  ));

test("pino leaves what it is given alone, and calls its options and its destination as the model does", () =>
  expectModelToCover(
    { name: "pino", real: pino, model: pinoModel },
    fc.tuple(
      fc.constantFrom("debug", "info", "fatal"),
      logged,
      fc.constantFrom("none", "user", "mixin", "log", "logMethod"),
    ),
    (make, [level, values, hook], note) => {
      const noting = (result) => (value) => (note([hook, value?.id]), result ?? value);
      const options = {
        user: { serializers: { user: noting("someone") } },
        mixin: { mixin: noting({}) },
        log: { formatters: { log: noting(undefined) } },
        logMethod: {
          hooks: {
            logMethod(args, method) {
              note(args.length);
              method.apply(this, args);
            },
          },
        },
      }[hook];
      const logger = make({ ...options, redact: ["user.id"] }, { write: () => note("written") });
      return [logger.child({ job: 1 })[level](...values), values];
    },
  ));

test("winston changes nothing but an object that is logged alone", () => {
  vi.spyOn(winston.transports.Console.prototype, "log").mockImplementation((_, done) => done());
  const model = { ...winstonModel, format: formatModel };
  const formats = fc.subarray(["errors", "timestamp", "splat", "metadata", "ms", "colorize", "json", "simple"]);
  return expectModelToCover(
    { name: "winston", real: winston, model },
    fc.tuple(fc.constantFrom("info", "error", "debug"), logged, formats, fc.boolean()),
    ({ createLogger, format, transports }, [level, values, names, isChild]) => {
      const parts = names.map((name) => format[name](name === "errors" ? { stack: true } : undefined));
      const root = createLogger({
        format: format.combine(...parts),
        defaultMeta: { a: 1 },
        transports: new transports.Console(),
      });
      (isChild ? root.child({ b: 1 }) : root)[level](...values);
      return values;
    },
  );
});

test("the door knows a library's objects, and not a look-alike or a logger that writes elsewhere", () => {
  const elsewhere = new Writable({ write: (_, __, done) => done() });
  const { Console, Stream } = winston.transports;
  const kinds = {
    "@nestjs/common Logger": [new nest.Logger(), Object.assign(new nest.Logger(), { log() {} })],
    "@nestjs/config ConfigService": [new config.ConfigService(), new (class extends config.ConfigService {})()],
    "p-limit LimitFunction": [pLimit(1), (task) => [task(), task()]],
    "pino Logger": [pino().child({}), pino(elsewhere)],
    "winston Logger": [
      winston.createLogger({ transports: [new Console()] }).child({}),
      winston.createLogger({ transports: [new Console(), new Stream({ stream: elsewhere })] }),
    ],
  };
  for (const [kind, [real, other]] of Object.entries(kinds))
    expect([kind, ...[real, other, {}, undefined].map((value) => isLibraryObject(kind, value))]).toEqual([
      kind,
      true,
      false,
      false,
      false,
    ]);
});

test("a subclass is not taken for the library's class, even under its name", () => {
  const { Logger: Own } = { Logger: class extends nest.Logger {} };
  expect(Own.name).toBe("Logger");
  expect(isLibraryObject("@nestjs/common Logger", new Own())).toBe(false);
});
