import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

async function tryCharge(invoice: m.Invoice, method: string): Promise<m.Receipt | undefined> {
  try {
    return await m.charge({ invoiceId: invoice.id, cents: invoice.amountDue, method });
  } catch (error) {
    console.warn(`${method} failed for ${invoice.id}`, error);
    return undefined;
  }
}

// expect proved
export const retryCollection = guaranteed(
  [m.chargesOpenInvoices(), m.recordsCharges(), m.noticesAtMost(1)],
  async (invoiceId: string, methods: string[]) => {
    let invoice = await m.getInvoice(invoiceId);

    for (const method of methods.slice(0, 3)) {
      if (invoice.status !== "open" || invoice.amountDue === 0) return "nothing-due";

      const receipt = await tryCharge(invoice, method);
      if (receipt) {
        await m.postLedger({ kind: "charge", reference: receipt.id, cents: invoice.amountDue });
        return "collected";
      }

      // A charge that timed out may settle the invoice after all.
      await sleep(5_000);
      invoice = await m.getInvoice(invoiceId);
    }

    if (invoice.status === "open") {
      await m.sendNotice({
        tenant: invoice.tenant,
        to: invoice.billingEmail,
        template: "payment-failed",
        data: { invoiceId },
      });
    }
    return "failed";
  },
);
