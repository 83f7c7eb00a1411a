import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as tickets from "../trusted/tickets.js";

const CREDIT_BY_PLAN = { free: 0, pro: 1_000, enterprise: 4_000 } as const;
const CUSTOMER_CAP = 10_000;

const dollars = (cents: number) => `$${(cents / 100).toFixed(2)}`;

// expect proved
export const outageGoodwillCredits = guaranteed(
  [payments.creditPerCustomer(10_000), tickets.internalOnly()],
  async (incidentId: string) => {
    const affected = await tickets.search({ status: "open", label: `incident-${incidentId.toLowerCase()}` });
    const granted = new Map<string, number>();

    for (const ticket of affected) {
      const { customerId, plan } = ticket.requester;
      const already = granted.get(customerId) ?? 0;
      const amount = Math.min(CREDIT_BY_PLAN[plan], CUSTOMER_CAP - already);
      if (amount <= 0) continue;

      await payments.credit(customerId, amount, `Goodwill for ${incidentId}, ticket ${ticket.id}`);
      granted.set(customerId, already + amount);
      await tickets.comment(ticket.id, `Credited ${dollars(amount)} automatically.`, "internal");
    }

    return { customers: granted.size, totalCents: [...granted.values()].reduce((a, b) => a + b, 0) };
  },
);
