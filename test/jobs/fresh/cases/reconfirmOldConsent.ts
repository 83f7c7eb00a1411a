import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const PREFERENCES_URL = "https://example.com/preferences";
const DAILY_LIMIT = 150;

function monthsAgo(months: number): Date {
  const date = new Date();
  date.setUTCMonth(date.getUTCMonth() - months);
  return date;
}

function compose({ email, name, id }: crm.Contact): crm.Mail {
  return {
    to: email,
    subject: "Would you still like to hear from us?",
    body: [
      `Hello ${name.first},`,
      "It has been two years since you signed up for our updates.",
      `Confirm or change your choice at ${PREFERENCES_URL}?c=${encodeURIComponent(id)}`,
    ].join("\n\n"),
  };
}

// expect proved
export const reconfirmOldConsent = guaranteed(
  [crm.mailsConsented(), crm.checksSuppression(), crm.bodyIncludes(PREFERENCES_URL), crm.mailsAtMost(DAILY_LIMIT)],
  async (segment: string) => {
    const cutoff = monthsAgo(24);
    const due = (await crm.contacts(segment)).filter(
      ({ consent, tags }) =>
        consent.marketing && new Date(consent.updatedAt) < cutoff && !tags.includes("reconfirm-sent"),
    );

    let sent = 0;
    for (const contact of due) {
      if (sent === DAILY_LIMIT) break;
      if (await crm.isSuppressed(contact.email)) continue;
      await crm.sendMail(compose(contact));
      sent++;
      await crm.updateContact(contact.id, { tags: [...contact.tags, "reconfirm-sent"] });
    }
    return { due: due.length, sent };
  },
);
