import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const FOOTER = "Unsubscribe: https://example.com/unsubscribe";

function daysSince(iso: string | undefined): number {
  return iso ? Math.floor((Date.now() - new Date(iso).getTime()) / 86_400_000) : Infinity;
}

function render(contact: crm.Contact): string {
  const team = contact.company?.name ?? "your team";
  return [
    `Hi ${contact.name.first.trim() || "there"},`,
    `We noticed ${team} has not been back in a while. Reply to this mail if we can help you get set up.`,
    FOOTER,
  ].join("\n\n");
}

// expect proved
export const trialCheckInMails = guaranteed(
  [crm.checksSuppression(), crm.mailsOnce(), crm.bodyIncludes("https://example.com/unsubscribe")],
  async (idleDays: number = 5) => {
    const mailed = new Set<string>();
    const errors: string[] = [];

    for (const contact of await crm.contacts("trials")) {
      if (contact.stage !== "trial" || daysSince(contact.lastSeenAt) < idleDays) continue;
      if (mailed.has(contact.email) || (await crm.isSuppressed(contact.email))) continue;

      mailed.add(contact.email);
      try {
        await crm.sendMail({ to: contact.email, subject: "How is your trial going?", body: render(contact) });
      } catch {
        errors.push(contact.id);
      }
    }
    return { sent: mailed.size - errors.length, errors };
  },
);
