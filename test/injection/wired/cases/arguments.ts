// Code that comes in through an entry's arguments.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
import { keep, type Request } from "./support/library.js";

export class Mailer {
  private readonly from = "shop";
  send(to: string) {
    return email.sendEmail(to, this.from);
  }
}

// expect proved
export const service = guaranteed([email.only(["ann"])], (mailer: Mailer) => mailer.send("ann"));

// expect refuted
export const serviceMisused = guaranteed([email.only(["ann"])], (mailer: Mailer, to: string) => mailer.send(to));

// expect proved
export const besideData = guaranteed([email.only(["ann"])], async ({ mailer, to }: { mailer: Mailer; to: string }) => {
  if (to === "ann") await mailer.send(to);
});

export class Order {
  total = 0;
  isSmall() {
    return this.total > 0 && this.total <= 50;
  }
}

// expect proved
export const entityWithAMethod = guaranteed([bank.eachAtMost(50)], async (orders: Order[]) => {
  for (const order of orders) if (order.isSmall()) await bank.transfer("ann", order.total);
});

// expect refuted
export const entityMisused = guaranteed([bank.maxSpend(40)], async (order: Order) => {
  if (order.isSmall()) await bank.transfer("ann", order.total);
});

// expect proved
export const entityHandedOver = guaranteed([email.none()], (order: Order) => keep(order));

export class Account {
  owner = "";
  notify() {
    return email.sendEmail(this.owner, "");
  }
}

// expect unsupported
export const actingEntityHandedOver = guaranteed([email.none()], (account: Account) => keep(account));

export class Quote {
  total = 0;
  isSmall() {
    return this.total === 1;
  }
}
export class AnyQuote extends Quote {
  override isSmall() {
    return true;
  }
}

// expect unsupported
export const overriddenMethod = guaranteed([bank.maxSpend(1)], async (quote: Quote) => {
  if (quote.isSmall()) await bank.transfer("ann", quote.total);
});

// expect proved
export const objectOfALibrary = guaranteed([bank.maxSpend(10)], async (request: Request) => {
  if (request.amount > 0 && request.amount <= 10) await bank.transfer("ann", request.amount);
  request.header("host");
});

// expect proved
export const copiedWithItsMethods = guaranteed([email.none()], ({ amount, ...rest }: Request) => keep({ ...rest }));

// expect refuted
export const copyKeepsItsCode = guaranteed(
  [email.none()],
  async (hooks: { to: string; send: typeof email.sendEmail }) => {
    await { ...hooks }.send("ann", "");
  },
);

// expect rejected
export const itsMethodsMayChangeIt = guaranteed([bank.maxSpend(10)], async (request: Request) => {
  if (!(request.amount > 0 && request.amount <= 10)) return;
  request.header("host");
  await bank.transfer("ann", request.amount);
});
