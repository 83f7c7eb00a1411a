import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const MINIMUM: Partial<Record<payments.Currency, number>> = { eur: 1_000, gbp: 800 };
const FEE_RATE = 0.015;

interface Transfer {
  seller: payments.Seller;
  net: number;
}

function plan(sellers: payments.Seller[]): Transfer[] {
  const transfers: Transfer[] = [];
  sellers.forEach((seller) => {
    const minimum = MINIMUM[seller.currency];
    if (minimum === undefined || seller.verification.status !== "verified") return;
    const net = seller.balanceCents - Math.ceil(seller.balanceCents * FEE_RATE);
    if (net >= minimum) transfers.push({ seller, net });
  });
  return transfers;
}

// expect proved
export const europeanPayouts = guaranteed(
  [payments.payoutsOnlyIn(["eur", "gbp"]), payments.paysVerifiedSellers()],
  async () => {
    const transfers = plan(await payments.sellers());
    const outcomes = await Promise.allSettled(
      transfers.map(({ seller, net }) => payments.payout(seller.id, net, seller.currency)),
    );
    return outcomes.flatMap((outcome, i) => (outcome.status === "rejected" ? [transfers[i].seller.id] : []));
  },
);
