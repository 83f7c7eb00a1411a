import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const UNSUBSCRIBE = "https://example.com/unsubscribe";
const DAY_MS = 24 * 60 * 60 * 1000;

function daysIdle(contact: crm.Contact): number {
  if (!contact.lastSeenAt) return Infinity;
  return Math.floor((Date.now() - new Date(contact.lastSeenAt).getTime()) / DAY_MS);
}

function compose(contact: crm.Contact): crm.Mail {
  const opening = contact.lastSeenAt
    ? `It has been ${daysIdle(contact)} days since you last signed in.`
    : "Your workspace is ready and waiting.";
  return {
    to: contact.email,
    subject: "Need a hand with your trial?",
    body: [
      `Hi ${contact.name.first.trim() || "there"},`,
      opening,
      "Reply to this mail and we will help you get set up.",
      `Unsubscribe: ${UNSUBSCRIBE}?c=${encodeURIComponent(contact.id)}`,
    ].join("\n\n"),
  };
}

// expect proved
export const trialNudges = guaranteed(
  [crm.mailsConsented(), crm.checksSuppression(), crm.bodyIncludes(UNSUBSCRIBE)],
  async () => {
    const idle = (await crm.contacts("trials")).filter(
      (contact) => contact.consent.marketing && !contact.tags.includes("nudged") && daysIdle(contact) >= 5,
    );

    let sent = 0;
    for (const contact of idle) {
      const suppressed = await crm.isSuppressed(contact.email).catch(() => true);
      if (suppressed) continue;
      await crm.sendMail(compose(contact));
      await crm.updateContact(contact.id, { tags: [...contact.tags, "nudged"] });
      sent += 1;
    }
    return sent;
  },
);
