import type { Args, Callback, Rule, Source } from "../model.js";
import type { Claim } from "../types.js";
import { holds } from "../values.js";
import { broken, claimOf, eachItem, overReturned, watching } from "./common.js";

export interface Some<A extends unknown[]> {
  /** Completion: some call passes `test`. */
  some(test: (...args: A) => boolean): Claim;
}

export const some = (sources: Source[]): Some<Args> => ({
  some: (test) => claimOf(rule(sources, test)),
});

function rule(sources: Source[], test: Callback): Rule {
  return {
    watches: watching(sources),
    open() {
      let found = false;
      return overReturned(
        (call) => eachItem(sources, call, (item) => (found ||= holds(test, item))),
        () => found || broken("no such call has returned"),
      );
    },
  };
}
