import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as chat from "../trusted/chat.js";

const DAILY_CAP_CENTS = 2_000_000;
const RESERVE_RATE = 0.1;
const CHANNEL = "#treasury";

const releasable = (seller: payments.Seller, final: boolean) =>
  final ? seller.balanceCents : seller.balanceCents - Math.ceil(seller.balanceCents * RESERVE_RATE);

// The sterling marketplace is closing: release balances, smallest first, keeping a reserve until the final run.
// expect proved
export const sterlingWindDown = guaranteed(
  [
    payments.payoutsOnlyIn(["gbp"]),
    payments.paysVerifiedSellers(),
    payments.payoutsAtMost(DAILY_CAP_CENTS),
    chat.postsTo(CHANNEL),
  ],
  async (final: boolean) => {
    const queue = (await payments.sellers())
      .filter(({ currency, verification }) => currency === "gbp" && verification.status === "verified")
      .map((seller) => ({ seller, cents: releasable(seller, final) }))
      .filter(({ cents }) => cents > 0)
      .sort((a, b) => a.cents - b.cents);

    const tally = { committed: 0, paid: 0, failed: 0 };
    for (const { seller, cents } of queue) {
      if (tally.committed + cents > DAILY_CAP_CENTS) break;
      // A payout that throws may still have gone through, so it counts against the cap.
      tally.committed += cents;
      try {
        await payments.payout(seller.id, cents, seller.currency);
        tally.paid++;
      } catch (error) {
        console.error(`Payout to ${seller.id} failed`, error);
        tally.failed++;
      }
    }

    const waiting = queue.length - tally.paid - tally.failed;
    await chat.post(CHANNEL, `Sterling wind-down: ${tally.paid} paid, ${tally.failed} failed, ${waiting} waiting.`);
    return tally;
  },
);
