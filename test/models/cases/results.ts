import { err, errAsync, ok, okAsync, Result, ResultAsync } from "neverthrow";
import { match, P } from "ts-pattern";
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as directory from "../trusted/directory.js";
import * as email from "../trusted/email.js";

const checked = (amount: number): Result<number, string> => (amount > 0 && amount <= 500 ? ok(amount) : err("range"));
const pay = (payee: string, amount: number) => ResultAsync.fromPromise(bank.transfer(payee, amount), () => "declined");
const parsed = Result.fromThrowable(
  (text: string) => Number(JSON.parse(text)),
  () => "syntax",
);

// expect proved
export const refund = guaranteed([bank.maxSpend(500)], async (payee: string, text: string) => {
  const amount = parsed(text).andThen(checked);
  if (amount.isErr()) return amount;
  return ok(await bank.transfer(payee, amount.value));
});

// expect refuted
export const fallsBack = guaranteed([bank.maxSpend(500)], async (payee: string, amount: number) => {
  await bank.transfer(payee, checked(amount).unwrapOr(amount));
});

// expect proved
export const chained = guaranteed([bank.maxSpend(500), email.atMost(1)], async (payee: string, amount: number) => {
  const result = await checked(amount)
    .asyncAndThen((valid) => pay(payee, valid))
    .map(() => email.sendEmail(payee, "Paid"))
    .mapErr((reason) => new Error(reason));
  return result.match(
    () => "paid",
    (error) => error.message,
  );
});

// expect proved
export const returned = guaranteed([bank.maxSpend(500)], (payee: string, amount: number) =>
  okAsync(amount)
    .andThen(checked)
    .andThen((valid) => pay(payee, valid))
    .match(
      () => true,
      () => false,
    ),
);

// expect proved
export const returnedAsItIs = guaranteed([bank.maxSpend(500)], (payee: string, amount: number) =>
  okAsync(amount)
    .andThen(checked)
    .andThen((valid) => pay(payee, valid)),
);

// expect refuted
export const paidTwice = guaranteed([bank.maxSpend(500)], async (payee: string, amount: number) => {
  await checked(amount).asyncAndThen((valid) => pay(payee, valid).orElse(() => pay(payee, valid)));
});

// expect unsupported
export const leftRunning = guaranteed([bank.maxSpend(500)], (payee: string) => {
  void errAsync("no").orElse(() => pay(payee, 5));
});

// expect proved
export const combined = guaranteed([bank.eachAtMost(500)], async (payee: string, amounts: number[]) => {
  const all = Result.combine(amounts.map(checked));
  if (all.isOk()) await ResultAsync.combine(all.value.map((amount) => pay(payee, amount)));
});

// expect proved
export const readers = guaranteed([email.onlyConsented()], async () => {
  await ResultAsync.fromPromise(directory.users(), String)
    .map((users) => users.filter((user) => user.consented))
    .andThen((users) =>
      ResultAsync.fromSafePromise(Promise.all(users.map((user) => email.sendEmail(user.email, "Hi")))),
    );
});

type Order = { kind: "refund"; amount: number; payee: string } | { kind: "note"; to: string } | { kind: "close" };

// expect refuted
export const fallsThrough = guaranteed([bank.maxSpend(100)], (order: Order) =>
  match(order)
    .with({ kind: "refund", amount: P.number.gt(100) }, async () => {})
    .with({ kind: "refund" }, ({ payee, amount }) => bank.transfer(payee, amount))
    .otherwise(async () => {}),
);

// expect proved
export const tiers = guaranteed([bank.maxSpend(50)], async (payee: string, tier: string, years: number) => {
  const bonus = match([tier, years] as const)
    .with(["gold", P.when((count) => count > 5)], () => 50)
    .with(
      [P.not("basic"), P.select("count")],
      ([, count]) => count >= 0 && count <= 5,
      ({ count }) => count * 10,
    )
    .otherwise(() => 0);
  await bank.transfer(payee, bonus);
});

// expect proved
export const consenting = guaranteed([email.onlyConsented()], async () => {
  for (const user of await directory.users())
    await match(user)
      .with({ consented: true, email: P.select() }, (to) => email.sendEmail(to, "Hi"))
      .otherwise(() => {});
});
