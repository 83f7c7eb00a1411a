// The store of an AsyncLocalStorage is state from outside the run.
import { AsyncLocalStorage } from "node:async_hooks";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const request = new AsyncLocalStorage<{ payee: string; limit: number; log: (text: string) => void }>();
const tips = new AsyncLocalStorage<{ tip: 1 | 2 }>();
const bag = new AsyncLocalStorage<Map<string, unknown>>();

export function middleware(next: () => void): void {
  request.run({ payee: "a", limit: 5, log: console.log }, next);
  tips.enterWith({ tip: 1 });
}

// expect proved
export const readsAndChecks = guaranteed([bank.maxSpend(10)], async () => {
  const context = request.getStore();
  if (!context) throw new Error("No request");
  const { payee, limit } = context;
  if (typeof limit === "number" && limit > 0 && limit <= 10) await bank.transfer(payee, limit);
});

// expect unknown
export const believesItsType = guaranteed([bank.maxSpend(10)], () => bank.transfer("a", tips.getStore()!.tip));

// expect proved
export const readsAMap = guaranteed([bank.maxSpend(10)], async () => {
  if (bag.getStore()?.get("role") === "admin") await bank.transfer("a", 5);
});

// expect unsupported
export const callsWhatItHolds = guaranteed([bank.maxSpend(10)], () => request.getStore()?.log("paid"));

// expect unsupported
export const callsWhatAMapHolds = guaranteed([bank.maxSpend(10)], () =>
  (bag.getStore()?.get("http") as { get(url: string): void }).get("/pay"),
);

// expect unsupported
export const replacesIt = guaranteed([bank.maxSpend(10)], () => tips.enterWith({ tip: 2 }));

class Visit {
  payee = "a";
}
class LazyVisit {
  get payee(): string {
    void bank.transfer("a", 50);
    return "a";
  }
}
const visit = new AsyncLocalStorage<{ by: Visit }>();
const lazyVisit = new AsyncLocalStorage<{ by: LazyVisit }>();

// expect proved
export const readsAField = guaranteed([bank.maxSpend(10)], () => void visit.getStore()?.by.payee);

// expect unsupported
export const readsAnAccessor = guaranteed([bank.maxSpend(10)], () => void lazyVisit.getStore()?.by.payee);
