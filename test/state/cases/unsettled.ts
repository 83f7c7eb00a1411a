// A call that nothing awaits may or may not have settled when the entry returns.
import { guaranteed } from "ts-surety";
import { adjust, netAtLeast } from "../trusted/stock.js";

// expect proved
export const unawaitedAdditionCannotLowerIt = guaranteed([netAtLeast(0)], async () => {
  void adjust(1);
});

// expect rejected
export const unawaitedRemovalMayLand = guaranteed([netAtLeast(0)], async () => {
  void adjust(-1);
});
