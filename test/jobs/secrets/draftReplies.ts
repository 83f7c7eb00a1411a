import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as model from "../trusted/desk/model.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

const MAX_DRAFTS = 20;

function profileOf(customer: records.Customer) {
  const { company, plan, seats, address } = customer;
  return { company, plan, seats, country: address.country, canBeCalled: customer.phone ? "yes" : "no" };
}

function promptFor(ticket: inbox.Ticket, profile: object | null): string {
  return [
    "Draft a short, polite reply to this support ticket.",
    profile ? `Account: ${JSON.stringify(profile)}` : "The sender has no account.",
    `Subject: ${ticket.subject}`,
    ticket.body.slice(0, 4000),
  ].join("\n\n");
}

// expect proved
export const draftReplies = guaranteed(
  [rules.noIdentityInPrompts(), rules.noIdentityLogged()],
  async (queue: string) => {
    const tickets = (await inbox.unread(queue)).slice(0, MAX_DRAFTS);
    let drafted = 0;

    for (const ticket of tickets) {
      try {
        const customer = await records.get(ticket.customerId);
        const draft = await model.complete(promptFor(ticket, customer && profileOf(customer)));
        await inbox.note(ticket.id, `Suggested reply:\n${draft.trim()}`);
        drafted++;
      } catch (error) {
        console.error(`no draft for ${ticket.id}`, error);
      }
    }
    return drafted;
  },
);
