import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const FOOTER = "Reply STOP to unsubscribe.";
const DORMANT_DAYS = 90;

function isDormant({ lastSeenAt }: crm.Contact, now: Date): boolean {
  if (!lastSeenAt) return true;
  return (now.getTime() - new Date(lastSeenAt).getTime()) / 86_400_000 > DORMANT_DAYS;
}

function render({ name, company }: crm.Contact): string {
  const team = company ? ` and the team at ${company.name}` : "";
  return `Hi ${name.first},\n\nWe miss you${team}. Here is what has changed.\n\n${FOOTER}`;
}

// expect proved
export const winBackMail = guaranteed([crm.mailsConsented(), crm.mailsOnce(), crm.bodyIncludes(FOOTER)], async () => {
  const now = new Date();
  const audience = (await crm.contacts("churned")).filter(
    (contact) => contact.consent.marketing && isDormant(contact, now),
  );
  const mailed = new Set<string>();

  for (const contact of audience) {
    if (mailed.has(contact.email)) continue;
    mailed.add(contact.email);
    await crm.sendMail({ to: contact.email, subject: "It has been a while", body: render(contact) });
  }
  return mailed.size;
});
