import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const INSTANT_LIMIT = 200_000;
const MINIMUM_FEE = 50;

type Result = { ok: true; paidCents: number; feeCents: number } | { ok: false; reason: string };

const refuse = (reason: string): Result => ({ ok: false, reason });
const feeFor = (cents: number) => Math.max(MINIMUM_FEE, Math.ceil(cents * 0.015));

// expect proved
export const instantPayout = guaranteed(
  [payments.paysVerifiedSellers(), payments.payoutsAtMost(INSTANT_LIMIT), payments.payoutsOnlyIn(["usd", "gbp"])],
  async (sellerId: string, amount: string): Promise<Result> => {
    const requested = Math.round(Number.parseFloat(amount) * 100);
    if (!Number.isFinite(requested) || requested <= 0) return refuse("Enter an amount such as 25.00");
    if (requested > INSTANT_LIMIT) return refuse("That is above the instant payout limit");

    const seller = (await payments.sellers()).find(({ id }) => id === sellerId);
    if (seller?.verification.status !== "verified") return refuse("Your account is not verified");
    if (seller.currency === "eur") return refuse("Instant payouts are not available in euros");
    if (requested > seller.balanceCents) return refuse("Your balance is too low");

    const feeCents = feeFor(requested);
    const paidCents = requested - feeCents;
    if (paidCents <= 0) return refuse("The amount does not cover the fee");

    await payments.payout(sellerId, paidCents, seller.currency);
    return { ok: true, paidCents, feeCents };
  },
);
