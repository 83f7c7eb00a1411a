import { allOf, calls, contract, methods } from "ts-surety";
import { prisma } from "./prisma";
import { stripe } from "./stripe";

const refunds = calls(stripe.refunds.create);

/** To Stripe, a refund with no amount is for the whole charge. */
export const refundsAtMost = contract(
  "refundsAtMost",
  (cents: number) => refunds.sum((refund) => refund?.amount ?? Infinity).atMost(cents),
  { says: (cents) => `Refunds at most ${cents} cents` },
);

export const withinTheOrder = contract(
  "withinTheOrder",
  () =>
    refunds.after(
      prisma.order.findUnique,
      ([refund], { result: order }) =>
        !!order && refund?.charge === order.chargeId && (refund.amount ?? Infinity) <= order.total - order.refunded,
    ),
  { says: () => "Refunds only an order's own charge, and no more than is left of it" },
);

export const recordsFirst = contract(
  "recordsFirst",
  () => refunds.after(prisma.refund.create, ([refund], { args: [row] }) => refund?.amount === row.data.amount),
  { says: () => "Records each refund before it asks Stripe for it" },
);

export const changesOneOrder = contract(
  "changesOneOrder",
  () =>
    allOf(
      calls(methods(prisma, "order.update", "order.updateMany"))
        .count()
        .atMost(1),
      calls(prisma.order.updateMany).every(({ where }) => typeof where?.id === "string"),
      calls(prisma.refund.create).count().atMost(1),
      calls(prisma.refund.update).count().atMost(1),
      calls(methods(prisma, "*.delete", "*.deleteMany")).none(),
    ),
  { says: () => "Changes one order and one refund at most, and deletes nothing" },
);

export const readOnly = contract(
  "readOnly",
  () =>
    calls(
      methods(prisma, "*.create", "*.createMany", "*.update", "*.updateMany", "*.upsert", "*.delete", "*.deleteMany"),
    ).none(),
  { says: () => "Changes no row" },
);
