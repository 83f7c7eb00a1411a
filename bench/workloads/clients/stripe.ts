import Stripe from "stripe";
import { adopt, calls, contract } from "ts-surety";

export const stripe = adopt("stripe", new Stripe("sk_test_local"), { benign: ["*.retrieve"] });

const refunds = calls(stripe.refunds.create);

export const refundsAtMost = contract("refundsAtMost", (cents: number) =>
  refunds.sum((refund) => refund?.amount ?? Infinity).atMost(cents),
);
export const mostRefunds = contract("mostRefunds", (count: number) => refunds.count().atMost(count));
export const onlyCharge = contract("onlyCharge", (id: string) => refunds.every((refund) => refund?.charge === id));
export const mailsAt = contract("mailsAt", (domain: string) =>
  calls(stripe.customers.create).every((customer) => customer?.email?.endsWith(`@${domain}`) === true),
);
export const readsFirst = contract("readsFirst", () =>
  refunds.after(stripe.charges.retrieve, ([refund], { result }) => refund?.charge === result.id && result.paid),
);
