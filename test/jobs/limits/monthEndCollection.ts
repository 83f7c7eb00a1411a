import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

// expect proved
export const monthEndCollection = guaranteed(
  (_tenant, options) => [m.recordsCharges(), m.chargesAtMost(options.maxCents), m.chargesInvoiceOnceADay()],
  async (tenant: string, options: { maxCents: number; skip?: string[] }) => {
    const overdue = await m.overdueInvoices(tenant);
    const byId = new Map(overdue.map((invoice) => [invoice.id, invoice]));
    for (const id of options.skip ?? []) byId.delete(id);

    const plan: m.Charge[] = [];
    let planned = 0;
    for (const { id, status, amountDue } of [...byId.values()].sort((a, b) => a.dueAt - b.dueAt)) {
      const fits = planned + amountDue <= options.maxCents;
      if (status !== "open" || amountDue === 0 || !fits) continue;
      planned += amountDue;
      plan.push({ invoiceId: id, cents: amountDue });
    }

    const outcomes = await Promise.allSettled(plan.map((request) => m.charge(request)));

    const declined: string[] = [];
    for (const [index, outcome] of outcomes.entries()) {
      const { invoiceId, cents } = plan[index];
      if (outcome.status === "rejected") {
        declined.push(invoiceId);
        continue;
      }
      await m.postLedger({ kind: "charge", reference: outcome.value.id, cents });
    }
    return { planned, declined };
  },
);
