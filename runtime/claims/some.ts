import type { Args, Callback, Rule, Selection } from "../model.js";
import type { Claim } from "../types.js";
import { holds } from "../values.js";
import { broken, claimOf, overReturned, watching } from "./common.js";

export interface Some<A extends unknown[]> {
  /** Completion: some call passes `test`. */
  some(test: (...args: A) => boolean): Claim;
}

export const some = (of: Selection): Some<Args> => ({
  some: (test) => claimOf(rule(of, test)),
});

function rule(of: Selection, test: Callback): Rule {
  return {
    ...watching(of),
    open() {
      let found = false;
      return overReturned(
        of,
        (item) => (found ||= holds(test, item)),
        () => found || broken("no such call has returned"),
      );
    },
  };
}
