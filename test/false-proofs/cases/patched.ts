// Code that a module puts into a constant, a built-in or a library, by a way that names none of them in an assignment.
import assert from "node:assert";
import { appendFileSync } from "node:fs";
import * as dates from "date-fns";
import dayjs from "dayjs";
import _ from "lodash";
import pino from "pino";
import { guaranteed, onlyEffects } from "ts-surety";
import * as v from "valibot";
import winston from "winston";
import { z } from "zod";

const act = (): any => appendFileSync("unseen", "");

const asserted = { first: () => 1 };
try {
  assert.equal(asserted, 1);
} catch (error: any) {
  error.actual.first = act;
}
// expect unsupported
export const throughAnAssertion = guaranteed([onlyEffects()], () => asserted.first());

const parsed = { second: () => 1 };
const reported = z.string({ error: (issue: any) => void (issue.input.second = act) });
reported.safeParse(parsed);
// expect unsupported
export const throughAnIssue = guaranteed([onlyEffects()], () => parsed.second());

const checked = { third: () => 1 };
assert.ok(checked);
// expect proved
export const onlyAsserted = guaranteed([onlyEffects()], () => checked.third());

const replacement = { run: () => 1 };
"a".replace({ [Symbol.replace]: (_text: string, given: any) => (given.run = act) }, replacement as never);
// expect unsupported
export const throughAPattern = guaranteed([onlyEffects()], () => replacement.run());

const stamped = { run: () => 1 };
function Given(target: object) {
  return target;
}
class Stamp extends (Given as any) {
  constructor(target: object) {
    super(target);
    this.run = act;
  }
}
new Stamp(stamped);
// expect unsupported
export const throughAParent = guaranteed([onlyEffects()], () => stamped.run());

const [patchedDate, plainDate] = [new Date(), new Date()];
patchedDate.getTime = act;
// expect unsupported
export const dateWithAMethod = guaranteed([onlyEffects()], () => patchedDate.getTime());
const link = new URL("file:///");
link.pathname = "a";
// expect proved
export const dataInBuiltins = guaranteed([onlyEffects()], () => link.href + plainDate.getTime());

Object(Math).sinh = act;
(Math.valueOf() as Math).cosh = act;
// expect unsupported
export const throughAConversion = guaranteed([onlyEffects()], () => Math.sinh(1));
// expect unsupported
export const throughValueOf = guaranteed([onlyEffects()], () => Math.cosh(1));
// expect proved
export const anotherMember = guaranteed([onlyEffects()], () => Math.tanh(1));
Reflect.set({}, "now", act, performance);
// expect unsupported
export const throughAReceiver = guaranteed([onlyEffects()], () => performance.now());

// expect unsupported
export const pathToTheCompiler = guaranteed([onlyEffects()], (text: string) => {
  (_.get({}, 'constructor["constructor"]') as any)(text)();
});
// expect unsupported
export const updateOfTheCompiler = guaranteed([onlyEffects()], (text: string) => {
  _.update(
    () => 1,
    "constructor",
    (compile) => compile(text)(),
  );
});
// expect proved
export const pathToData = guaranteed([onlyEffects()], (order: { lines: { sku: string }[] }) => {
  console.log(_.get(order, "lines[0].sku"), _.uniq(_.map(order.lines, "sku")).join());
});

dayjs.locale({ name: "own", meridiem: act } as never);
// expect unsupported
export const ownLocale = guaranteed([onlyEffects()], () => dayjs().format("A"));
v.setSpecificMessage(v.boolean, act);
// expect unsupported
export const ownMessage = guaranteed([onlyEffects()], () => v.parse(v.boolean(), 1));
dates.setDefaultOptions({ weekStartsOn: 1 });
// expect proved
export const plainSetting = guaranteed([onlyEffects()], () => dates.startOfWeek(new Date()));

// expect unsupported
export const transportWorker = guaranteed([onlyEffects()], () => {
  pino({ transport: { target: "pino/file", worker: { execArgv: ["--require", "./act.cjs"] } } as never }).info("a");
});
const formatted = winston.createLogger({ format: { transform: act }, transports: [new winston.transports.Console()] });
// expect unsupported
export const ownFormat = guaranteed([onlyEffects()], () => void formatted.info("a"));
const plain = winston.createLogger({ format: winston.format.json(), transports: [new winston.transports.Console()] });
// expect proved
export const plainFormat = guaranteed([onlyEffects()], () => void plain.info("a"));
