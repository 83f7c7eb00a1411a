import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as tickets from "../trusted/tickets.js";

const CUSTOMER_CAP = 10_000;
const INCIDENT_BUDGET = 500_000;
const CREDIT_BY_PLAN = { free: 0, pro: 1_500, enterprise: 4_000 } as const;

// expect proved
export const outageCredits = guaranteed(
  [payments.creditPerCustomer(CUSTOMER_CAP), payments.creditsAtMost(INCIDENT_BUDGET), tickets.internalOnly()],
  async (incident: string) => {
    const reports = await tickets.search({ status: "open", label: `incident-${incident}` });
    const credited = new Map<string, number>();
    let total = 0;

    for (const ticket of reports) {
      const { customerId, plan } = ticket.requester;
      const soFar = credited.get(customerId) ?? 0;
      const amount = Math.min(CREDIT_BY_PLAN[plan], CUSTOMER_CAP - soFar);
      if (amount <= 0) continue;
      if (total + amount > INCIDENT_BUDGET) {
        await tickets.comment(ticket.id, "The credit budget is used up. Please ask finance.", "internal");
        continue;
      }

      await payments.credit(customerId, amount, `Service credit for incident ${incident}`);
      credited.set(customerId, soFar + amount);
      total += amount;
      await tickets.comment(ticket.id, `Credited $${(amount / 100).toFixed(2)} automatically.`, "internal");
    }

    return { customers: credited.size, total };
  },
);
