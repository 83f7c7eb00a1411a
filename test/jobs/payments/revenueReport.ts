import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as payments from "../trusted/payments.js";

async function allCharges(): Promise<payments.Charge[]> {
  const charges: payments.Charge[] = [];
  let cursor: string | undefined;
  while (true) {
    const { data, nextCursor } = await payments.listCharges(cursor);
    charges.push(...data);
    if (!nextCursor) return charges;
    cursor = nextCursor;
  }
}

function money(cents: number, currency: string): string {
  return new Intl.NumberFormat("en-US", { style: "currency", currency }).format(cents / 100);
}

// expect proved
export const revenueReport = guaranteed(
  [payments.readOnly(), chat.postsTo("#finance"), chat.postsAtMost(1)],
  async (day: string) => {
    const charges = (await allCharges()).filter((c) => c.status === "succeeded" && c.createdAt.startsWith(day));
    const totals = charges.reduce<Record<string, number>>((sums, charge) => {
      sums[charge.currency] = (sums[charge.currency] ?? 0) + charge.amountCents - charge.refundedCents;
      return sums;
    }, {});

    const lines = Object.entries(totals).map(
      ([currency, cents]) => `${currency.toUpperCase()}: ${money(cents, currency)}`,
    );
    await chat.post("#finance", [`Revenue for ${day}`, ...lines].join("\n"));
    return totals;
  },
);
