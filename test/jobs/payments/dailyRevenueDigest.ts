import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as payments from "../trusted/payments.js";

async function* allCharges() {
  let cursor: string | undefined;
  while (true) {
    const { data, nextCursor } = await payments.listCharges(cursor);
    yield* data;
    if (!nextCursor) return;
    cursor = nextCursor;
  }
}

function money(cents: number, currency: string): string {
  return new Intl.NumberFormat("en-US", { style: "currency", currency }).format(cents / 100);
}

// expect proved
export const dailyRevenueDigest = guaranteed(
  [payments.readOnly(), chat.postsTo("#finance"), chat.postsOnlyTo(["#finance", "#risk"])],
  async (day: string) => {
    const totals: Record<string, number> = {};
    const disputed: string[] = [];

    for await (const charge of allCharges()) {
      if (!charge.createdAt.startsWith(day)) continue;
      if (charge.status === "disputed") disputed.push(charge.id);
      if (charge.status === "succeeded") {
        totals[charge.currency] = (totals[charge.currency] ?? 0) + charge.amountCents - charge.refundedCents;
      }
    }

    const lines = Object.entries(totals).map(([currency, cents]) => `- ${money(cents, currency.toUpperCase())}`);
    if (lines.length === 0) lines.push("No charges.");
    await chat.post("#finance", `Net revenue for ${day}\n${lines.join("\n")}`);

    if (disputed.length > 0) {
      await chat.post("#risk", `${disputed.length} disputed on ${day}: ${disputed.join(", ")}`);
    }
    return totals;
  },
);
