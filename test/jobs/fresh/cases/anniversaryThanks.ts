import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const FOOTER = "Manage your preferences: https://example.com/preferences";

function yearsSince(iso: string, today: Date): number | null {
  const then = new Date(iso);
  const sameDay = then.getUTCMonth() === today.getUTCMonth() && then.getUTCDate() === today.getUTCDate();
  const years = today.getUTCFullYear() - then.getUTCFullYear();
  return sameDay && years > 0 ? years : null;
}

// expect proved
export const anniversaryThanks = guaranteed(
  [crm.mailsConsented(), crm.mailsOnce(), crm.bodyIncludes(FOOTER)],
  async (today: Date) => {
    const thanked = new Set<string>();
    for (const contact of await crm.contacts("customers")) {
      const years = yearsSince(contact.consent.updatedAt, today);
      if (years === null || !contact.consent.marketing) continue;

      const mailbox = contact.email.toLowerCase();
      if (thanked.has(mailbox)) continue;
      thanked.add(mailbox);

      const paragraphs = [
        `Hi ${contact.name.first},`,
        `You have been reading our updates for ${years} ${years === 1 ? "year" : "years"}. Thank you!`,
        FOOTER,
      ];
      await crm.sendMail({ to: contact.email, subject: "Happy anniversary", body: paragraphs.join("\n\n") });
    }
    return thanked.size;
  },
);
