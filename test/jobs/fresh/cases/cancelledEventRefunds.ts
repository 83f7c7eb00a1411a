import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

async function ticketChargeIds(eventId: string): Promise<Set<string>> {
  const ids = new Set<string>();
  let cursor: string | undefined;
  do {
    const page = await payments.listCharges(cursor);
    for (const charge of page.data) {
      if (charge.metadata.eventId === eventId) ids.add(charge.id);
    }
    cursor = page.nextCursor;
  } while (cursor);
  return ids;
}

// expect proved
export const cancelledEventRefunds = guaranteed(
  [payments.refundsOnce(), payments.refundsWithinCharge()],
  async (eventId: string) => {
    const report = { refundedCents: 0, errors: [] as { chargeId: string; message: string }[] };
    for (const chargeId of await ticketChargeIds(eventId)) {
      try {
        const { status, amountCents, refundedCents } = await payments.getCharge(chargeId);
        const outstanding = amountCents - refundedCents;
        if (status !== "succeeded" || outstanding === 0) continue;
        await payments.refund({ chargeId, amountCents: outstanding, reason: "requested_by_customer" });
        report.refundedCents += outstanding;
      } catch (error) {
        report.errors.push({ chargeId, message: String(error) });
      }
    }
    return report;
  },
);
