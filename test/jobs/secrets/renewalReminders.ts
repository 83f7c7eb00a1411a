import { guaranteed } from "ts-surety";
import * as chat from "../trusted/desk/chat.js";
import * as mail from "../trusted/desk/mail.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

const DAY = 86_400_000;
const REMIND_AT_DAYS = new Set([30, 7, 1]);

function reminder({ email, company, plan, seats }: records.Customer, days: number): mail.Mail {
  return {
    to: email,
    subject: days === 1 ? "Your plan renews tomorrow" : `Your plan renews in ${days} days`,
    body: `The ${plan} plan for ${company} renews with ${seats} seats.`,
  };
}

// expect proved
export const renewalReminders = guaranteed(
  [rules.mailIgnoresAssessment(), rules.noIdentityLogged()],
  async (now: number) => {
    const watchList: string[] = [];
    let sent = 0;

    for (const customer of await records.list("paying")) {
      const days = Math.ceil((customer.renewsAt - now) / DAY);
      if (!REMIND_AT_DAYS.has(days)) continue;
      if (customer.riskScore > 70)
        watchList.push(`${customer.company} (${customer.riskScore}): ${customer.staffNotes}`);

      try {
        await mail.send(reminder(customer, days));
        sent++;
      } catch (error) {
        console.error(`reminder for ${customer.id} failed`, error);
      }
    }

    if (watchList.length > 0) await chat.post("#renewals", `At risk:\n${watchList.join("\n")}`);
    return { sent, atRisk: watchList.length };
  },
);
