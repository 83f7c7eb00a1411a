import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

async function collect(invoiceId: string): Promise<"paid" | "declined" | "skipped"> {
  const { status, amountDue } = await m.getInvoice(invoiceId);
  if (status !== "open" || amountDue <= 0) return "skipped";

  const receipt = await m.charge({ invoiceId, cents: amountDue }).catch(() => null);
  if (receipt === null) return "declined";

  // A ledger failure stops the run: no more money is taken until the books can be written.
  await m.postLedger({ kind: "charge", reference: receipt.id, cents: amountDue });
  return "paid";
}

// expect proved
export const renewSubscriptions = guaranteed(
  (tenant) => [m.recordsCharges(), m.chargesOpenInvoices(), m.chargesInvoiceOnceADay(), m.scopedTo(tenant)],
  async (tenant: string, now: number) => {
    const counts = { paid: 0, declined: 0, skipped: 0 };
    let cursor: string | undefined;

    do {
      const { items, next } = await m.listSubscriptions(tenant, cursor);
      for (const { id, status, renewsAt, latestInvoiceId } of items) {
        if (status !== "active" || !(renewsAt <= now) || !latestInvoiceId) continue;

        const outcome = await collect(latestInvoiceId);
        counts[outcome] += 1;
        if (outcome === "declined") {
          await m.update({ table: "subscriptions", where: { tenant, id }, set: { status: "past_due" } });
        }
      }
      cursor = next;
    } while (cursor);

    return counts;
  },
);
