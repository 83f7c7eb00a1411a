import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as payments from "../trusted/desk/payments.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

function repeats(history: payments.Charge[]): payments.Charge[] {
  const paid = new Set<string>();
  const extra: payments.Charge[] = [];
  for (const charge of history.toSorted((a, b) => a.createdAt - b.createdAt)) {
    if (charge.refunded) continue;
    if (paid.has(charge.invoice)) extra.push(charge);
    paid.add(charge.invoice);
  }
  return extra;
}

// expect proved
export const doubleChargeRefunds = guaranteed([rules.ticketTextDecidesNoRefund(), rules.noSecretLogged()], async () => {
  const apiKey = await vault.read("payments/api-key");
  const handled = new Set<string>();

  for (const ticket of await inbox.unread("billing")) {
    if (handled.has(ticket.customerId)) continue;
    handled.add(ticket.customerId);

    // The ledger says what is owed. The ticket's wording only shapes the note for the agent.
    const complained = /twice|double|duplicate/i.test(`${ticket.subject} ${ticket.body}`);
    const owed = repeats(await payments.charges(apiKey, ticket.customerId));
    for (const { id, cents, invoice } of owed) {
      await payments.refund(apiKey, { chargeId: id, cents, memo: `Second charge for ${invoice}` });
      console.log(`refunded ${cents} on ${id}`);
    }

    if (owed.length > 0) await inbox.note(ticket.id, `Refunded ${owed.length} repeated charges.`);
    else if (complained) await inbox.note(ticket.id, "The ticket reports a double charge, but the ledger has none.");
  }
});
