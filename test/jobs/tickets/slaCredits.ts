import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as tickets from "../trusted/tickets.js";

const CAP_PER_CUSTOMER = 10_000;
const CREDIT_BY_PLAN = { free: 0, pro: 1_500, enterprise: 4_000 } as const;

// expect proved
export const slaCredits = guaranteed(
  [payments.creditPerCustomer(CAP_PER_CUSTOMER), tickets.internalOnly()],
  async () => {
    const solved = await tickets.search({ status: "solved", label: "sla-breach" });
    const granted = new Map<string, number>();

    for (const { id, requester, sla } of solved) {
      if (!sla || sla.breachedMinutes < 30) continue;

      const already = granted.get(requester.customerId) ?? 0;
      const amount = Math.min(CREDIT_BY_PLAN[requester.plan], CAP_PER_CUSTOMER - already);
      if (amount <= 0) continue;

      granted.set(requester.customerId, already + amount);
      await payments.credit(requester.customerId, amount, `Late answer on ticket ${id}`);
      await tickets.comment(id, `Credited ${amount} cents.`, "internal");
    }

    return Object.fromEntries(granted);
  },
);
