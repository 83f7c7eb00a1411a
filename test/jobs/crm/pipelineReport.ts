import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SALES = "sales-leads@example.com";
const FINANCE = "finance@example.com";
const RECIPIENTS = [SALES, FINANCE];

function summarise(deals: crm.Deal[]): string {
  const byMonth = deals.reduce<Record<string, crm.Deal[]>>((groups, deal) => {
    (groups[deal.closesOn.slice(0, 7)] ??= []).push(deal);
    return groups;
  }, {});

  return Object.keys(byMonth)
    .sort()
    .map((month) => {
      const value = byMonth[month].reduce((sum, deal) => sum + deal.value, 0);
      return `${month}  ${String(byMonth[month].length).padStart(4)} deals  $${value.toLocaleString("en-US")}`;
    })
    .join("\n");
}

// expect proved
export const pipelineReport = guaranteed([crm.mailStaysIn("example.com"), crm.sameMailTo(SALES, FINANCE)], async () => {
  const deals = await crm.deals();
  const open = deals.filter(({ status }) => status === "open");
  const won = deals.filter(({ status }) => status === "won").length;
  const decided = deals.length - open.length;
  const winRate = decided ? `${Math.round((won / decided) * 100)}%` : "n/a";

  const subject = `Pipeline as of ${new Date().toDateString()}`;
  const body = `Win rate: ${winRate}\n\nOpen deals by closing month:\n${summarise(open)}`;
  for (const to of RECIPIENTS) {
    await crm.sendMail({ to, subject, body });
  }
});
