// What a service keeps between runs, and the ways in which a caller can get something else into it.
import { expect, test } from "vitest";
import { errorsOf, outcomesOf, projectOf } from "../modules/support.js";

const JOBS = `import { guarantee, guaranteed, onlyEffects } from "ts-surety";
import * as bank from "../trusted/bank.js";
import type { Lazy } from "../own/types.js";

export class Till {
  readonly fees = { flat: 5 };
  @guarantee(bank.maxSpend(5))
  charge() { bank.pay(this.fees.flat); }
}

export function makeTill() {
  const fees = { flat: 5 };
  return { fees, charge: guaranteed([bank.maxSpend(5)], () => bank.pay(fees.flat)) };
}
export const raise = (fees: { flat: number }) => void (fees.flat = 6);

const rates = { flat: 5 };
export const withRates = (use: (given: typeof rates) => void) => use(rates);
withRates((given) => void given.flat);
export const rated = guaranteed([bank.maxSpend(5)], () => bank.pay(rates.flat));

export class Notes {
  private last: { n: number } | undefined;
  @guarantee(onlyEffects())
  keep(note: { n: number }) { this.last = note; return this.read(); }
  private read() { return this.last?.n; }
}

let latest = { n: 0 };
export const setLatest = (note: { n: number }) => void (latest = note);
setLatest({ n: 1 });
export const readLatest = guaranteed([onlyEffects()], () => latest.n + 1);

export const declared = guaranteed([onlyEffects()], (value: Lazy) => value.n);
interface Plain extends Object { n: number }
export const plain = guaranteed([onlyEffects()], (value: Plain) => value.n);
export const dated = guaranteed([onlyEffects()], (date: Date) => date.getTime());

export class Tariff {
  static toString() { return "tariff"; }
  @guarantee(onlyEffects())
  static label() { return String(this); }
}
`;

const TYPES = "export interface Lazy { n: number; load(): void }";

const LIVE = '{ get n() { console.log("acted"); return 1; } }';

const CASES = {
  field: ["new jobs.Till().charge()", "paid 5"],
  editedField: [
    `const till = new jobs.Till(); jobs.raise(till.fees); till.charge()`,
    "this.fees is not as its initialiser made it",
  ],
  otherInstance: [`jobs.raise(new jobs.Till().fees); new jobs.Till().charge()`, "paid 5"],
  variable: ["jobs.makeTill().charge()", "paid 5"],
  editedVariable: [
    `const till = jobs.makeTill(); jobs.raise(till.fees); till.charge()`,
    "fees is not as its initialiser made it",
  ],
  constant: ["jobs.rated()", "paid 5"],
  editedConstant: [`jobs.withRates(jobs.raise); jobs.rated()`, "has changed"],
  stored: ["new jobs.Notes().keep({ n: 1 })", "passed"],
  storedGetter: [`new jobs.Notes().keep(${LIVE})`, "is an accessor"],
  set: ["jobs.setLatest({ n: 2 }); jobs.readLatest()", "passed"],
  setGetter: [`jobs.setLatest(${LIVE}); jobs.readLatest()`, "latest.n is an accessor"],
  declared: ["jobs.declared({ n: 1, load() {} })", "passed"],
  declaredGetter: [`jobs.declared(${LIVE})`, "value.n is an accessor"],
  plainGetter: [`jobs.plain(${LIVE})`, "value.n is an accessor"],
  dated: ["jobs.dated(new Date())", "passed"],
  globalClass: [
    `class Moment extends Date { getTime() { console.log("acted"); } }
    Object.defineProperty(globalThis, "Moment", { value: Moment }); jobs.dated(new Moment())`,
    "date",
  ],
  subclass: ["(class extends jobs.Tariff {}).label()", "passed"],
  subclassHook: [
    '(class extends jobs.Tariff { static [Symbol.toPrimitive]() { console.log("acted"); } }).label()',
    "Symbol.toPrimitive) is not the member that the proof read",
  ],
};

test("the door refuses what the proof did not consider, and nothing else", async () => {
  const project = projectOf({ jobs: { index: JOBS }, own: { "types.d": TYPES } });
  expect(await errorsOf(project)).toEqual({});

  const script = (call) => `const jobs = await load("jobs/index"); ${call}; outcomes[name] ??= "passed"`;
  const cases = Object.entries(CASES);
  expect(await outcomesOf(project, Object.fromEntries(cases.map(([name, [call]]) => [name, script(call)])))).toEqual(
    Object.fromEntries(cases.map(([name, [, outcome]]) => [name, expect.stringContaining(outcome)])),
  );
});
