// Charges, refunds, invoices and payouts. Money is in whole cents.
import { allOf, calls, contract, effect } from "ts-surety";

export type Currency = "usd" | "eur" | "gbp";
export type RefundReason = "duplicate" | "fraudulent" | "requested_by_customer";

export interface Charge {
  id: string;
  customerId: string;
  amountCents: number;
  refundedCents: number;
  currency: Currency;
  status: "succeeded" | "pending" | "failed" | "disputed";
  createdAt: string;
  card?: { brand: string; last4: string };
  metadata: Record<string, string>;
}

export interface Refund {
  chargeId: string;
  amountCents: number;
  reason: RefundReason;
}
export interface RefundRequest extends Refund {
  id: string;
  requestedAt: string;
  approvedBy?: string;
}

export interface Invoice {
  id: string;
  customer: { id: string; email: string };
  lines: { description: string; quantity: number; unitCents: number }[];
  dueAt: string;
  attempts: number;
}

export interface Seller {
  id: string;
  balanceCents: number;
  currency: Currency;
  verification: { status: "verified" | "pending" | "rejected"; checkedAt?: string };
}

export type Collection =
  { ok: true; chargeId: string } | { ok: false; code: "declined" | "expired_card" | "try_again" };

const isCents = (amount: number): boolean => Number.isInteger(amount) && amount >= 0 && amount <= 100_000_000;
const isPayable = (amount: number): boolean => Number.isInteger(amount) && amount > 0;
const isSound = (charge: Charge): boolean =>
  isCents(charge.amountCents) && isCents(charge.refundedCents) && charge.refundedCents <= charge.amountCents;

function offline(): never {
  throw new Error("No payment provider is connected.");
}

export const listCharges = effect(
  "payments.listCharges",
  async (_cursor?: string): Promise<{ data: Charge[]; nextCursor?: string }> => ({ data: [] }),
  {
    ensures: ({ data }) => data.length <= 100 && data.every(isSound),
    benign: true,
  },
);
export const getCharge = effect("payments.getCharge", async (_id: string): Promise<Charge> => offline(), {
  ensures: (charge, id) => charge.id === id && isSound(charge),
  benign: true,
});
export const refundRequests = effect("payments.refundRequests", async (): Promise<RefundRequest[]> => [], {
  ensures: (rows) => rows.every((row) => isCents(row.amountCents) && row.amountCents > 0),
  benign: true,
});
export const openInvoices = effect("payments.openInvoices", async (): Promise<Invoice[]> => [], { benign: true });
export const sellers = effect("payments.sellers", async (): Promise<Seller[]> => [], {
  ensures: (rows) => rows.every((row) => isCents(row.balanceCents)),
  benign: true,
});

export const refund = effect("payments.refund", async (_refund: Refund): Promise<{ id: string }> => offline(), {
  requires: ({ amountCents }) => isPayable(amountCents),
});
export const collect = effect(
  "payments.collect",
  async (_invoiceId: string, _options: { idempotencyKey: string }): Promise<Collection> => offline(),
);
export const markPaid = effect("payments.markPaid", async (_invoiceId: string): Promise<void> => {});
export const payout = effect(
  "payments.payout",
  async (_sellerId: string, _amountCents: number, _currency: Currency): Promise<void> => {},
  {
    requires: (_sellerId, amountCents) => isPayable(amountCents),
  },
);
export const credit = effect(
  "payments.credit",
  async (_customerId: string, _amountCents: number, _memo: string): Promise<void> => {},
  {
    requires: (_customerId, amountCents) => isPayable(amountCents),
  },
);

const refunds = calls(refund);

export const refundsAtMost = contract(
  "payments.refundsAtMost",
  (cents: number) => refunds.sum(({ amountCents }) => amountCents).atMost(cents),
  { says: (cents) => `Refunds at most ${cents} cents in total` },
);
export const eachRefundAtMost = contract("payments.eachRefundAtMost", (cents: number) =>
  refunds.every(({ amountCents }) => amountCents <= cents),
);
export const refundCountAtMost = contract("payments.refundCountAtMost", (n: number) => refunds.count().atMost(n));
export const refundsOnce = contract("payments.refundsOnce", () => refunds.distinct(({ chargeId }) => chargeId));
export const refundsWithinCharge = contract("payments.refundsWithinCharge", () =>
  refunds.after(
    getCharge,
    ([{ chargeId, amountCents }], { result }) =>
      result.id === chargeId && amountCents <= result.amountCents - result.refundedCents,
  ),
);
export const refundsApproved = contract("payments.refundsApproved", () =>
  refunds.after(refundRequests, ([{ chargeId, amountCents }], { result }) =>
    result.some((row) => row.chargeId === chargeId && row.approvedBy !== undefined && amountCents <= row.amountCents),
  ),
);
export const paidOnlyIfCollected = contract("payments.paidOnlyIfCollected", () =>
  calls(markPaid).after(collect, ([id], { args, result }) => args[0] === id && result.ok),
);
export const collectionsAtMost = contract("payments.collectionsAtMost", (n: number) =>
  calls(collect).count().atMost(n),
);
export const attemptsPerInvoice = contract("payments.attemptsPerInvoice", (n: number) =>
  calls(collect)
    .groupBy((id) => id)
    .count()
    .atMost(n),
);
export const payoutsAtMost = contract("payments.payoutsAtMost", (cents: number) =>
  calls(payout)
    .sum((_id, amount) => amount)
    .atMost(cents),
);
export const payoutsOnlyIn = contract("payments.payoutsOnlyIn", (currencies: readonly Currency[]) =>
  calls(payout).every((_id, _amount, currency) => currencies.includes(currency)),
);
export const paysVerifiedSellers = contract("payments.paysVerifiedSellers", () =>
  calls(payout).after(sellers, ([id, amount], { result }) =>
    result.some((row) => row.id === id && row.verification.status === "verified" && amount <= row.balanceCents),
  ),
);
export const creditsAtMost = contract("payments.creditsAtMost", (cents: number) =>
  calls(credit)
    .sum((_id, amount) => amount)
    .atMost(cents),
);
export const creditPerCustomer = contract("payments.creditPerCustomer", (cents: number) =>
  calls(credit)
    .groupBy((id) => id)
    .sum((_id, amount) => amount)
    .atMost(cents),
);
export const readOnly = contract("payments.readOnly", () =>
  allOf(refunds.none(), calls(collect).none(), calls(markPaid).none(), calls(payout).none(), calls(credit).none()),
);
