import { guaranteed, unconstrained } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const POLLS = 5;
const FIRST_PAYOUT_CAP = 50_000;

const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

async function awaitVerification(sellerId: string): Promise<m.Seller> {
  let seller = await m.getSeller(sellerId);
  for (let poll = 1; poll < POLLS && seller.verification === "pending"; poll++) {
    await sleep(2 ** poll * 500);
    seller = await m.getSeller(sellerId);
  }
  return seller;
}

// expect proved
export const firstPayout = guaranteed(
  (_sellerId, requested) => [
    m.paysVerifiedSellers(),
    m.payoutsWithinBalance(),
    m.payoutsAtMost(Math.min(requested ?? FIRST_PAYOUT_CAP, FIRST_PAYOUT_CAP)),
    unconstrained(m.sendNotice),
  ],
  async (sellerId: string, requested?: number) => {
    const [seller, balance] = await Promise.all([awaitVerification(sellerId), m.getBalance(sellerId)]);

    if (seller.verification !== "verified") {
      await m.sendNotice({ tenant: seller.tenant, to: seller.email, template: `verification-${seller.verification}` });
      return "unverified";
    }
    if (seller.payoutsPaused) return "paused";

    const cents = Math.floor(Math.min(requested ?? Infinity, balance.available, FIRST_PAYOUT_CAP));
    if (!(cents >= 100)) return "too-small";

    await m.payout({ sellerId, cents, memo: "first payout" });
    return "paid";
  },
);
