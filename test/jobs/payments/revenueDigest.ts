import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as payments from "../trusted/payments.js";

const CHANNEL = "#finance";

async function* allCharges(): AsyncGenerator<payments.Charge> {
  let cursor: string | undefined;
  while (true) {
    const { data, nextCursor } = await payments.listCharges(cursor);
    yield* data;
    if (!nextCursor) return;
    cursor = nextCursor;
  }
}

const money = (cents: number, currency: string): string =>
  new Intl.NumberFormat("en-US", { style: "currency", currency }).format(cents / 100);

// expect proved
export const revenueDigest = guaranteed(
  [payments.readOnly(), chat.postsOnlyTo([CHANNEL]), chat.postsTo(CHANNEL)],
  async () => {
    const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
    const totals: Record<string, number> = {};
    let disputes = 0;

    for await (const charge of allCharges()) {
      if (!charge.createdAt.startsWith(yesterday)) continue;
      if (charge.status === "disputed") disputes++;
      if (charge.status === "succeeded") {
        totals[charge.currency] = (totals[charge.currency] ?? 0) + charge.amountCents - charge.refundedCents;
      }
    }

    const lines = Object.entries(totals).map(([currency, cents]) => `- ${money(cents, currency)}`);
    const { ts } = await chat.post(CHANNEL, `Net revenue for ${yesterday}:\n${lines.join("\n") || "No sales."}`);
    if (disputes > 0) await chat.post(CHANNEL, `${disputes} disputed charge(s) need a response.`, { thread: ts });
  },
);
