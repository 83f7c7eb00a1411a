import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";

const MAX_TRIES = 3;
const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

class Collector {
  readonly paid: string[] = [];
  readonly failures: Record<string, number> = {};

  constructor(private readonly runId: string) {}

  async settle(invoice: payments.Invoice): Promise<void> {
    const result = await this.charge(invoice);
    if (result.ok) {
      await payments.markPaid(invoice.id);
      this.paid.push(invoice.id);
    } else {
      this.failures[result.code] = (this.failures[result.code] ?? 0) + 1;
    }
  }

  private async charge(invoice: payments.Invoice): Promise<payments.Collection> {
    const idempotencyKey = `${this.runId}-${invoice.id}`;
    for (let attempt = 1; ; attempt++) {
      const result = await payments.collect(invoice.id, { idempotencyKey });
      if (result.ok || result.code !== "try_again" || attempt >= MAX_TRIES) return result;
      await sleep(attempt * 500);
    }
  }
}

// expect proved
export const collectOverdueInvoices = guaranteed(
  [payments.paidOnlyIfCollected(), payments.attemptsPerInvoice(3)],
  async (runId: string) => {
    const collector = new Collector(runId);
    const seen = new Set<string>();

    for (const invoice of await payments.openInvoices()) {
      if (seen.has(invoice.id)) continue;
      seen.add(invoice.id);
      if (new Date(invoice.dueAt).getTime() > Date.now() || invoice.attempts >= 6) continue;
      await collector.settle(invoice);
    }
    return { paid: collector.paid, failures: collector.failures };
  },
);
