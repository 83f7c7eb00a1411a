import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface Adjustment {
  sellerId: string;
  cents: number;
  ticket: string;
}

const isWellFormed = ({ cents, ticket }: Adjustment): boolean =>
  Number.isSafeInteger(cents) && cents > 0 && ticket !== "";

// expect proved
export const manualAdjustments = guaranteed(
  (adjustments) => [
    m.recordsPayouts(),
    m.paysVerifiedSellers(),
    m.payoutsAtMost(adjustments.reduce((sum, { cents }) => sum + cents, 0)),
  ],
  async (adjustments: Adjustment[]) => {
    if (!adjustments.every(isWellFormed)) throw new Error("the batch has a malformed line; nothing was paid");

    const entries: m.LedgerEntry[] = [];
    const held: string[] = [];
    try {
      for (const { sellerId, cents, ticket } of adjustments) {
        const seller = await m.getSeller(sellerId);
        if (seller.verification !== "verified" || seller.payoutsPaused === true) {
          held.push(ticket);
          continue;
        }
        const { id } = await m.payout({ sellerId, cents, memo: ticket });
        entries.push({ kind: "payout", reference: id, cents });
      }
    } finally {
      // What was paid is booked even when the batch stops half-way.
      for (const entry of entries) await m.postLedger(entry);
    }
    return { paid: entries.length, held };
  },
);
