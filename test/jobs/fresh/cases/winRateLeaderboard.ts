import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

interface Tally {
  won: number;
  lost: number;
  revenue: number;
}

const isColleague = (address: string) => address.endsWith("@example.com");
const winRate = ({ won, lost }: Tally) => Math.round((100 * won) / (won + lost));

// expect proved
export const winRateLeaderboard = guaranteed(
  [crm.mailStaysIn("example.com"), crm.mailsAtMost(1), crm.mailReaches("sales-leads@example.com")],
  async (year: number) => {
    const closed = (await crm.deals()).filter((deal) => deal.status !== "open" && deal.closesOn.startsWith(`${year}-`));
    const tallies = closed.reduce((byOwner, deal) => {
      const tally = byOwner.get(deal.ownerEmail) ?? { won: 0, lost: 0, revenue: 0 };
      if (deal.status === "won") {
        tally.won++;
        tally.revenue += deal.value;
      } else {
        tally.lost++;
      }
      return byOwner.set(deal.ownerEmail, tally);
    }, new Map<string, Tally>());

    const podium = [...tallies].sort(([, a], [, b]) => b.revenue - a.revenue).slice(0, 3);
    const lines = podium.map(([owner, tally], i) => `${i + 1}. ${owner}: $${tally.revenue} (${winRate(tally)}% won)`);

    await crm.sendMail({
      to: "sales-leads@example.com",
      cc: podium.map(([owner]) => owner).filter(isColleague),
      subject: `Top sellers of ${year}`,
      body: lines.join("\n") || "No deals closed yet.",
    });
  },
);
