import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const RENEWALS_DESK = "renewals@example.com";
const SUBJECT_LIMIT = 78;
const MAX_NOTICES = 30;

const truncate = (text: string, max: number) => (text.length <= max ? text : `${text.slice(0, max - 3)}...`);

function daysUntilRenewal(deal: crm.Deal): number {
  const renewal = new Date(deal.closesOn);
  renewal.setUTCFullYear(renewal.getUTCFullYear() + 1);
  return Math.ceil((renewal.getTime() - Date.now()) / 86_400_000);
}

// expect proved
export const renewalHeadsUp = guaranteed(
  [crm.subjectAtMost(SUBJECT_LIMIT), crm.mailsAtMost(MAX_NOTICES + 1), crm.mailReaches(RENEWALS_DESK)],
  async () => {
    const due = (await crm.deals())
      .filter((deal) => deal.status === "won")
      .map((deal) => ({ ...deal, days: daysUntilRenewal(deal) }))
      .filter(({ days }) => [60, 30, 7].includes(days));

    const log: string[] = [];
    for (const deal of due.slice(0, MAX_NOTICES)) {
      const subject = truncate(`Renews in ${deal.days} days: ${deal.title}`, SUBJECT_LIMIT);
      await crm
        .sendMail({ to: deal.ownerEmail, subject, body: `${deal.title} was worth $${deal.value} last year.` })
        .then(() => log.push(`sent: ${deal.title}`))
        .catch(() => log.push(`FAILED: ${deal.title}`));
    }

    await crm.sendMail({
      to: RENEWALS_DESK,
      subject: "Today's renewal notices",
      body: log.join("\n") || "Nothing due.",
    });
  },
);
