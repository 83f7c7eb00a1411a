import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const PRIVACY_INBOX = "privacy@example.com";

async function* allContacts(): AsyncGenerator<crm.Contact> {
  for (let page = 1; ; page++) {
    const { items, hasMore } = await crm.contactPage(page);
    yield* items;
    if (!hasMore) return;
  }
}

function describe(contact: crm.Contact): string {
  const facts = {
    Name: [contact.name.first, contact.name.last].filter(Boolean).join(" "),
    Company: contact.company?.name ?? "none",
    Stage: contact.stage,
    Tags: contact.tags.join(", "),
    "Marketing consent": contact.consent.marketing ? `given ${contact.consent.updatedAt}` : "not given",
  };
  return Object.entries(facts)
    .map(([label, value]) => `${label}: ${value}`)
    .join("\n");
}

// expect proved
export const subjectAccessRequest = guaranteed(
  (requester) => [
    crm.mailReaches(requester),
    crm.sameMailTo(requester, PRIVACY_INBOX),
    crm.mailsAtMost(2),
    crm.updatesAtMost(0),
  ],
  async (requester: string, reference: string) => {
    const records: string[] = [];
    for await (const contact of allContacts()) {
      if (contact.email.toLowerCase() === requester.toLowerCase()) records.push(describe(contact));
    }

    const subject = `Your data request ${reference}`;
    const body = records.length
      ? `We hold the following about you.\n\n${records.join("\n\n")}`
      : "We hold no records for this address.";
    for (const to of [requester, PRIVACY_INBOX]) {
      await crm.sendMail({ to, subject, body });
    }
    return records.length;
  },
);
