import { acrossRuns, allOf, calls, contract, methods, results } from "ts-surety";
import { prisma } from "./prisma";
import { stripe } from "./stripe";

const refunds = calls(stripe.refunds.create);

/** To Stripe, a refund with no amount is for the whole charge. */
const amountOf = (refund?: { amount?: number }): number => refund?.amount ?? Infinity;

export const refundsAtMost = contract("refundsAtMost", (cents: number) => refunds.sum(amountOf).atMost(cents), {
  says: (cents) => `Refunds at most ${cents} cents`,
});

export const refundsADay = contract(
  "refundsADay",
  (cents: number) => acrossRuns("refunds", refunds.sum(amountOf).atMost(cents), { seconds: 86_400 }),
  { says: (cents) => `All runs together refund at most ${cents} cents in any 24 hours` },
);

export const withinOrder = contract(
  "withinOrder",
  (id: string) =>
    refunds
      .running(amountOf)
      .after(
        prisma.order.findUnique,
        ([refunded, refund], { args: [{ where }], result: order }) =>
          where.id === id && !!order && refund?.charge === order.chargeId && refunded <= order.total - order.refunded,
      ),
  { says: (id) => `Refunds only the charge of order ${id}, and no more than it read to be left` },
);

export const recordsAnswers = contract(
  "recordsAnswers",
  () =>
    results(stripe.refunds.create).followedBy(
      prisma.refund.update,
      ([answer], [{ data }]) => data.stripeId === answer.id,
    ),
  { says: () => "If it returns, has recorded the id of each refund that Stripe accepted" },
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
