import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as model from "../trusted/desk/model.js";
import * as payments from "../trusted/desk/payments.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

const CREDIT_RATE = { free: 0, team: 0.1, enterprise: 0.25 };

class Budget {
  constructor(private remaining: number) {}

  take(wanted: number): number {
    const granted = Math.max(0, Math.min(wanted, this.remaining));
    this.remaining -= granted;
    return granted;
  }
}

// expect proved
export const outageCredits = guaranteed(
  [rules.ticketTextDecidesNoRefund(), rules.noSecretInPrompts()],
  async (outage: { from: number; until: number }, budgetCents: number) => {
    const apiKey = await vault.read("payments/api-key");
    const budget = new Budget(budgetCents);
    const tickets = (await inbox.unread("outage")).filter(
      ({ receivedAt }) => receivedAt >= outage.from && receivedAt <= outage.until,
    );

    for (const ticket of tickets) {
      const customer = await records.get(ticket.customerId);
      if (!customer) continue;
      const latest = (await payments.charges(apiKey, customer.id)).findLast((charge) => !charge.refunded);
      if (!latest) continue;

      const tone = await model.complete(`Is this customer calm or upset? One word.\n${ticket.body}`);
      const upset = tone.toLowerCase().includes("upset");
      const cents = budget.take(Math.round(latest.cents * CREDIT_RATE[customer.plan]));
      if (cents > 0) await payments.refund(apiKey, { chargeId: latest.id, cents, memo: "Outage credit" });

      await inbox.note(ticket.id, `Credited ${cents} cents.${upset ? " A personal follow-up would help." : ""}`);
    }
  },
);
