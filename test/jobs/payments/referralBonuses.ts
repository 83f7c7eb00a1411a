import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const REFERRER_CENTS = 2_000;
const FRIEND_CENTS = 1_000;
const WEEKLY_BUDGET = 150_000;

interface Referral {
  code: string;
  referrerId: string;
  friendId: string;
  convertedAt?: string;
}

// expect proved
export const referralBonuses = guaranteed([payments.creditsAtMost(WEEKLY_BUDGET)], async (referrals: Referral[]) => {
  const affordable = Math.floor(WEEKLY_BUDGET / (REFERRER_CENTS + FRIEND_CENTS));
  const due = referrals.filter((r) => r.convertedAt && r.referrerId !== r.friendId).slice(0, affordable);

  const outcomes = await Promise.allSettled(
    due.map(async ({ code, referrerId, friendId }) => {
      await payments.credit(referrerId, REFERRER_CENTS, `Thanks for referring a friend (${code})`);
      await payments.credit(friendId, FRIEND_CENTS, `Welcome bonus (${code})`);
    }),
  );

  return due.filter((_, i) => outcomes[i].status === "rejected").map((r) => r.code);
});
