// An effect under `every`, `count` and `sum`, with a receipt as the compiler would write it.
import { allOf, calls, contract, effect, guaranteed } from "ts-surety";

export const LIMIT = 1e12;

/** Returns an entry that calls `run` with an effect whose body is `body`. */
export function guarded(body, run) {
  const pay = effect("bench.pay", body);
  const paid = calls(pay);
  const bounded = contract("bench.bounded", () =>
    allOf(
      paid.every((payee) => payee.endsWith("@corp.example")),
      paid.count().atMost(LIMIT),
      paid.sum((_payee, amount) => amount).atMost(LIMIT),
    ),
  );
  const params = { kind: "tuple", elements: [{ kind: "string" }, { kind: "number" }], required: 2 };
  const receipt = JSON.stringify({
    version: 1,
    entry: { name: "bench" },
    contracts: [{ name: "bench.bounded", args: [] }],
    effects: [{ name: "bench.pay", params }],
    preflight: [],
  });
  return guaranteed([bounded()], () => run(pay), receipt);
}
