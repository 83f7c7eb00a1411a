import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface Tender {
  method: string;
  /** A gift card has a limit; a bank card takes whatever is left. */
  limitCents?: number;
}

// expect proved
export const splitTender = guaranteed(
  [m.chargesWithinAmountDue(), m.recordsCharges()],
  async (invoiceId: string, tenders: Tender[]) => {
    const invoice = await m.getInvoice(invoiceId);
    if (invoice.status !== "open") return { outstanding: 0, unconfirmed: [] };

    const limitedFirst = [
      ...tenders.filter((tender) => tender.limitCents !== undefined),
      ...tenders.filter((tender) => tender.limitCents === undefined),
    ];
    const unconfirmed: string[] = [];
    let outstanding = invoice.amountDue;

    for (const { method, limitCents = Infinity } of limitedFirst) {
      const cents = Math.min(outstanding, Math.trunc(limitCents));
      if (Number.isNaN(cents) || cents <= 0) continue;

      // Without an answer the money may have moved, so that part is not asked of the next tender.
      outstanding -= cents;
      let receipt: m.Receipt;
      try {
        receipt = await m.charge({ invoiceId, cents, method });
      } catch {
        unconfirmed.push(method);
        continue;
      }
      await m.postLedger({ kind: "charge", reference: receipt.id, cents });
    }
    return { outstanding, unconfirmed };
  },
);
