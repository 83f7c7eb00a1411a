import { acrossRuns, allOf, calls, contract, effect, results } from "ts-surety";

export const balance = effect("bank.balance", async (_account: string): Promise<number> => 0, { benign: true });
export const pay = effect("bank.pay", async (_account: string, _cents: number): Promise<{ id: string }> => ({
  id: "",
}));
export const note = effect("bank.note", async (_id: string): Promise<void> => {}, { benign: true });
export const beep = effect("bank.beep", (): void => {});

const payments = calls(pay);
const cents = (_account: string, amount: number) => amount;

export const maxSpend = contract("bank.maxSpend", (limit: number) => payments.sum(cents).atMost(limit), {
  says: (limit) => `Spends at most ${limit}`,
});
export const maxDollars = contract("bank.maxDollars", (dollars: number) => payments.sum(cents).atMost(dollars * 100), {
  says: (dollars) => `Spends at most ${dollars * 100} cents`,
});
export const atMost = contract("bank.atMost", (n: number) => payments.count().atMost(n));
export const atLeast = contract("bank.atLeast", (n: number) => payments.count().atLeast(n));
export const only = contract(
  "bank.only",
  (accounts: readonly string[]) => payments.every((to) => accounts.includes(to)),
  {
    says: (accounts) => `Pays nobody but ${accounts.join(", ")}`,
  },
);

export const withinBalance = contract("bank.withinBalance", () =>
  payments
    .running(cents, (account) => account)
    .after(balance, ([paid, account], { args, result }) => args[0] === account && paid <= result),
);
export const runningUnder = contract("bank.runningUnder", (limit: number) =>
  payments.running(cents).every((paid) => paid <= limit),
);
export const risingTotals = contract("bank.risingTotals", () =>
  payments.running(cents, (account) => account).distinct((paid) => paid),
);
export const reaches = contract("bank.reaches", (total: number) =>
  payments.running(cents).some((paid) => paid === total),
);
export const coveredByLatest = contract("bank.coveredByLatest", () =>
  payments.afterLatest(
    balance,
    ([account], { args }) => args[0] === account,
    ([, amount], { result }) => amount <= result,
  ),
);
export const noted = contract("bank.noted", () => results(pay).followedBy(note, ([{ id }], [noted]) => noted === id));

export const daily = contract("bank.daily", (account: string, limit: number) =>
  acrossRuns(account, payments.sum(cents).atMost(limit), { seconds: 86_400 }),
);
export const onceEver = contract(
  "bank.onceEver",
  () =>
    allOf(
      acrossRuns(
        "paid",
        payments.distinct((account) => account),
      ),
      payments.count().atMost(1),
    ),
  { says: () => "Pays each account once" },
);
export const beepsEver = contract("bank.beepsEver", () => acrossRuns("beeps", calls(beep).count().atMost(1)));
export const notALimit = contract("bank.notALimit", () => acrossRuns("none", payments.none()));
export const runningEver = contract("bank.runningEver", () =>
  acrossRuns("sums", payments.running(cents).count().atMost(1)),
);
