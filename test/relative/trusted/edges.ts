import { calls, contract, effect } from "ts-surety";
import { readOptional } from "ts-surety/layers/env";
import { pay } from "./bank.js";

export const payAll = effect("edges.payAll", async (_amounts: number[]): Promise<void> => {});

const cents = (_account: string, amount: number) => amount;
export const distinctAmounts = contract("edges.distinctAmounts", () => calls(pay).distinct(cents));
export const oneOfEach = contract("edges.oneOfEach", () => calls(pay).groupBy(cents).count().atMost(1));
export const firstOfEach = contract("edges.firstOfEach", () =>
  calls(pay)
    .running(() => 1, cents)
    .every((n) => n === 1),
);

const amounts = calls(payAll).flatMap((all) => all);
const numbered = amounts.running(() => 1);
export const upThenDown = contract("edges.upThenDown", () =>
  numbered
    .map(() => 1)
    .concat(numbered.map(() => -1))
    .sum((step) => step)
    .atMost(1),
);
export const numberedTwice = contract("edges.numberedTwice", () =>
  numbered.concat(amounts.running(() => 1)).every((_n, amount) => amount >= 0),
);

const reads = calls(readOptional);
export const readsBSecond = contract("edges.readsBSecond", () =>
  reads.running(() => 1).every((n, name) => name !== "B" || n === 2),
);
export const readsAFirst = contract("edges.readsAFirst", () => reads.sum((name) => (name === "A" ? -1 : 1)).atMost(0));
