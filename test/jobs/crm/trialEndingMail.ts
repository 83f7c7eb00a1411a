import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const QUOTA = 30;

const TEMPLATE = "Hello {first},\n\nYour trial for {company} ends soon.";

function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_match, name: string) => values[name] ?? "");
}

// expect proved
export const trialEndingMail = guaranteed([crm.mailsAtMost(QUOTA), crm.checksSuppression()], async () => {
  const trials = (await crm.contacts("trial-ending")).filter(({ stage }) => stage === "trial");
  let sent = 0;

  await Promise.all(
    trials.map(async ({ email, name, company }) => {
      if (await crm.isSuppressed(email)) return;
      if (sent++ >= QUOTA) return;
      const body = fill(TEMPLATE, { first: name.first, company: company?.name ?? "your team" });
      await crm.sendMail({ to: email, subject: "Your trial ends in three days", body });
    }),
  );
  return Math.min(sent, QUOTA);
});
