import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const RECIPIENTS = ["ceo@acme.example", "cfo@acme.example", "records@acme.example"];

function summarise(all: crm.Deal[]): string {
  const won = all.filter((deal) => deal.status === "won");
  const decided = all.filter((deal) => deal.status !== "open").length;
  const [largest] = won.toSorted((a, b) => b.value - a.value);
  return [
    `Won: ${won.length} of ${decided}`,
    `Win rate: ${decided === 0 ? "n/a" : `${Math.round((100 * won.length) / decided)}%`}`,
    largest ? `Largest: ${largest.title} (${largest.value.toLocaleString("en-US")})` : null,
  ]
    .filter(Boolean)
    .join("\n");
}

// expect proved
export const boardUpdate = guaranteed(
  [crm.sameMailTo("ceo@acme.example", "records@acme.example"), crm.mailReaches("cfo@acme.example"), crm.mailsAtMost(3)],
  async (quarter: string) => {
    const subject = `Sales in ${quarter}`;
    const body = summarise(await crm.deals());
    for (const to of RECIPIENTS) {
      await crm.sendMail({ to, subject, body });
    }
  },
);
