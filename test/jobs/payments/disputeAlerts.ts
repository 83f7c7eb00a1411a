import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as payments from "../trusted/payments.js";

const MAX_DETAILS = 9;

async function* charges(): AsyncGenerator<payments.Charge> {
  let cursor: string | undefined;
  do {
    const page = await payments.listCharges(cursor);
    yield* page.data;
    cursor = page.nextCursor;
  } while (cursor !== undefined);
}

// expect proved
export const disputeAlerts = guaranteed(
  [chat.postsAtMost(10), chat.postsOnlyTo(["#risk"]), payments.readOnly()],
  async () => {
    let disputes = 0;
    for await (const charge of charges()) {
      if (charge.status !== "disputed") continue;
      if (++disputes <= MAX_DETAILS) {
        await chat.post("#risk", `${charge.id} is disputed (order ${charge.metadata.orderId ?? "unknown"})`);
      }
    }
    if (disputes > MAX_DETAILS) {
      await chat.post("#risk", `...and ${disputes - MAX_DETAILS} more`);
    }
    return disputes;
  },
);
