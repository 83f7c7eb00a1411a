import { acrossRuns, calls } from "../../runtime/index.js";
import { anEffect, entry, fresh, stating } from "../runtime/support.js";

export const DAY = { seconds: 86_400 };

/** An effect that takes any number of `[key, amount]`, the claims over those, and an account of its own. */
export function shop() {
  const paid = [];
  const pay = anEffect(async (...items) => void paid.push(items));
  const items = calls(pay).flatMap((...all) => all);
  const account = fresh("account");
  const under = (...claims) => entry(claims.map(stating), [pay], async (...all) => pay(...all));
  const sum = (limit) => items.sum(([, amount]) => amount).atMost(limit);
  return {
    ...{ paid, pay, items, account, under, sum },
    count: (limit) => items.count().atMost(limit),
    sumByKey: (limit) =>
      items
        .groupBy(([key]) => key)
        .sum(([, amount]) => amount)
        .atMost(limit),
    distinct: () => items.distinct(([key]) => key),
    across: (claim, window?) => under(acrossRuns(account, claim, window)),
  };
}

export const outcome = (promise) =>
  promise.then(
    () => "paid",
    (error) => error.code ?? error,
  );

/** One call for each amount, in turn. */
export async function spend(job, ...amounts) {
  const outcomes = [];
  for (const amount of amounts) outcomes.push(await outcome(job(["key", amount])));
  return outcomes.join(" ");
}
