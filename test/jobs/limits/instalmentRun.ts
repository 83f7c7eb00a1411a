import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface Instalment {
  invoiceId: string;
  cents: number;
  dueAt: number;
}

function groupByInvoice(instalments: Instalment[]): Map<string, Instalment[]> {
  const groups = new Map<string, Instalment[]>();
  for (const instalment of instalments) {
    const group = groups.get(instalment.invoiceId);
    if (group) group.push(instalment);
    else groups.set(instalment.invoiceId, [instalment]);
  }
  return groups;
}

// expect proved
export const instalmentRun = guaranteed(
  [m.chargesWithinAmountDue(), m.chargesOpenInvoices(), m.recordsCharges()],
  async (schedule: Instalment[], now: number) => {
    const due = schedule.filter(({ cents, dueAt }) => dueAt <= now && Number.isSafeInteger(cents) && cents > 0);
    const collected: Record<string, number> = {};

    for (const [invoiceId, instalments] of groupByInvoice(due)) {
      const invoice = await m.getInvoice(invoiceId);
      if (invoice.status !== "open") continue;

      let taken = 0;
      for (const instalment of instalments) {
        // A credit note can leave less on the invoice than the schedule expects.
        const cents = Math.min(instalment.cents, invoice.amountDue - taken);
        if (cents === 0) break;

        const receipt = await m.charge({ invoiceId, cents });
        taken += cents;
        await m.postLedger({ kind: "charge", reference: receipt.id, cents });
      }
      collected[invoiceId] = taken;
    }
    return collected;
  },
);
