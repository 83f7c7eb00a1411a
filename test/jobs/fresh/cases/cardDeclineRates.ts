import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as chat from "../trusted/chat.js";

class Ratio {
  hits = 0;
  total = 0;

  record(hit: boolean): void {
    this.total += 1;
    if (hit) this.hits += 1;
  }

  get percent(): number {
    return this.total === 0 ? 0 : (100 * this.hits) / this.total;
  }
}

// expect proved
export const cardDeclineRates = guaranteed(
  [payments.readOnly(), chat.postsOnlyTo(["#payments", "#payments-alerts"]), chat.postsAtMost(2)],
  async () => {
    const byBrand: Record<string, Ratio> = Object.create(null);
    let cursor: string | undefined;
    for (let pages = 0; pages < 20; pages++) {
      const { data, nextCursor } = await payments.listCharges(cursor);
      for (const { card, status } of data) {
        if (card) (byBrand[card.brand] ??= new Ratio()).record(status === "failed");
      }
      if (!nextCursor) break;
      cursor = nextCursor;
    }

    const rows = Object.entries(byBrand);
    const table = rows.map(([brand, ratio]) => `${brand.padEnd(12)}${ratio.percent.toFixed(1).padStart(6)}%`);
    await chat.post("#payments", ["Decline rate by card brand", ...table].join("\n"));

    const worrying = rows.filter(([, ratio]) => ratio.total >= 30 && ratio.percent > 15).map(([brand]) => brand);
    if (worrying.length) await chat.post("#payments-alerts", `High decline rate on ${worrying.join(", ")}`);
  },
);
