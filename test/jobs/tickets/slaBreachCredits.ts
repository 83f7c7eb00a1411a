import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as tickets from "../trusted/tickets.js";

const PER_CUSTOMER_CAP = 10_000;
const CREDIT_BY_PLAN: Record<tickets.Ticket["requester"]["plan"], number> = { free: 0, pro: 1_500, enterprise: 5_000 };

// expect proved
export const slaBreachCredits = guaranteed(
  [payments.creditPerCustomer(PER_CUSTOMER_CAP), tickets.internalOnly()],
  async (month: string) => {
    const solved = await tickets.search({ status: "solved", label: "sla-breach" });
    const breached = solved.filter((t) => t.updatedAt.startsWith(month) && (t.sla?.breachedMinutes ?? 0) > 60);

    const owed = new Map<string, number>();
    for (const { requester } of breached) {
      const soFar = owed.get(requester.customerId) ?? 0;
      owed.set(requester.customerId, Math.min(soFar + CREDIT_BY_PLAN[requester.plan], PER_CUSTOMER_CAP));
    }

    for (const [customerId, cents] of owed) {
      if (cents > 0) await payments.credit(customerId, cents, `SLA credit for ${month}`);
    }

    await Promise.all(
      breached.map((ticket) => tickets.comment(ticket.id, `Included in the ${month} SLA credit run.`, "internal")),
    );
    return Object.fromEntries(owed);
  },
);
