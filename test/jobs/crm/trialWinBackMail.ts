import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const FOOTER = "Unsubscribe: https://example.com/preferences";
const QUIET_DAYS = 10;

function render({ name, company }: crm.Contact): string {
  return [
    `Hi ${name.first.trim() || "there"},`,
    company ? `Your workspace for ${company.name} is just as you left it.` : "Your workspace is just as you left it.",
    "Sign in this week and we will extend your trial by 14 days.",
    FOOTER,
  ].join("\n\n");
}

async function canMail(email: string): Promise<boolean> {
  try {
    return !(await crm.isSuppressed(email));
  } catch {
    return false; // when in doubt, don't send
  }
}

// expect proved
export const trialWinBackMail = guaranteed(
  [crm.mailsConsented(), crm.checksSuppression(), crm.bodyIncludes(FOOTER)],
  async () => {
    const cutoff = new Date();
    cutoff.setDate(cutoff.getDate() - QUIET_DAYS);

    let sent = 0;
    for (const contact of await crm.contacts("trials")) {
      if (!contact.consent.marketing) continue;
      if (contact.lastSeenAt && new Date(contact.lastSeenAt) > cutoff) continue;
      if (!(await canMail(contact.email))) continue;

      await crm.sendMail({ to: contact.email, subject: "Need more time?", body: render(contact) });
      sent++;
    }
    return sent;
  },
);
