import { setTimeout as sleep } from "node:timers/promises";
import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const RETRY = { attempts: 3, baseDelayMs: 500 } as const;

async function collectWithRetry(invoice: payments.Invoice): Promise<payments.Collection | undefined> {
  for (let attempt = 0; attempt < RETRY.attempts; attempt++) {
    const result = await payments.collect(invoice.id, { idempotencyKey: `${invoice.id}:${invoice.attempts}` });
    if (result.ok || result.code !== "try_again") return result;
    await sleep(RETRY.baseDelayMs * 2 ** attempt);
  }
  return undefined;
}

// expect proved
export const collectOverdue = guaranteed(
  [payments.paidOnlyIfCollected(), payments.collectionsAtMost(60)],
  async (now: string) => {
    const overdue = (await payments.openInvoices()).filter((invoice) => invoice.dueAt < now).slice(0, 20);
    const tally = { paid: 0, unpaid: 0 };

    for (const invoice of overdue) {
      const outcome = await collectWithRetry(invoice);
      if (outcome?.ok) {
        await payments.markPaid(invoice.id);
        tally.paid++;
      } else {
        tally.unpaid++;
      }
    }
    return tally;
  },
);
