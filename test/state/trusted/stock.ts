import { calls, contract, effect } from "ts-surety";

export const adjust = effect("stock.adjust", async (_change: number): Promise<void> => {});

export const netAtLeast = contract("stock.netAtLeast", (least: number) =>
  calls(adjust)
    .sum((change) => change)
    .atLeast(least),
);
