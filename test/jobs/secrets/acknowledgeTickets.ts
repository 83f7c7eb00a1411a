import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as mail from "../trusted/desk/mail.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

const RESPONSE_HOURS = { free: 72, team: 24, enterprise: 4 };

const canonical = (address: string) =>
  address
    .trim()
    .toLowerCase()
    .replace(/\+[^@]*@/, "@");

// expect proved
export const acknowledgeTickets = guaranteed([rules.recipientsNotFromInbox(), rules.noIdentityLogged()], async () => {
  const [customers, tickets] = await Promise.all([records.list("active"), inbox.unread("new")]);
  const directory = new Map(customers.map((customer) => [canonical(customer.email), customer]));
  const acknowledged = new Set<string>();

  for (const ticket of tickets) {
    const customer = directory.get(canonical(ticket.from));
    if (!customer) {
      await inbox.note(ticket.id, "The sender is not on file, so no acknowledgement was sent.");
      continue;
    }
    if (acknowledged.has(customer.id)) continue;

    // The sender header can be forged, so the reply goes to the address on file.
    await mail.send({
      to: customer.email,
      subject: `Re: ${ticket.subject}`,
      body: `We have ticket ${ticket.id} and will answer within ${RESPONSE_HOURS[customer.plan]} hours.`,
    });
    acknowledged.add(customer.id);
    console.log(`acknowledged ${ticket.id} for ${customer.company}`);
  }
  return acknowledged.size;
});
