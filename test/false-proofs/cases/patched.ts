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

const listened = winston.createLogger({ transports: [new winston.transports.Console()] });
listened.prependListener("data", act);
// expect unsupported
export const unlistedMethod = guaranteed([onlyEffects()], () => void listened.info("a"));
const refilled = winston.createLogger({ transports: [new winston.transports.Console()] });
refilled.clear().prependListener("data", act);
// expect unsupported
export const afterUnlistedMethod = guaranteed([onlyEffects()], () => void refilled.info("a"));

const output = pino.destination(1);
const quietOutput = pino.destination(1);
output.on("write", act);
quietOutput.flushSync();
const hooked = pino(output);
const quiet = pino(quietOutput);
// expect unsupported
export const hookedStream = guaranteed([onlyEffects()], () => hooked.info("a"));
// expect proved
export const plainStream = guaranteed([onlyEffects()], () => quiet.info("a"));

const mixing = pino({ mixin: act });
const tagged = pino();
for (const each of [mixing, tagged]) (each as any).tag = 1;
// expect unsupported
export const changedWithHook = guaranteed([onlyEffects()], () => mixing.info("a"));
// expect proved
export const changedWithoutHook = guaranteed([onlyEffects()], () => tagged.info("a"));
// expect unsupported
export const censorWithHook = guaranteed([onlyEffects()], () => {
  pino({ redact: { paths: ["a"], censor: { toJSON: act } as never } }).info({ a: 1 });
});
