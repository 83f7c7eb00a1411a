import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const DOMAIN = "acme.example";
const REVIEWER = `revenue@${DOMAIN}`;

const isInternal = (address: string): boolean => /^[\w.-]+@acme\.example$/.test(address);

// expect proved
export const lostDealReview = guaranteed(
  [crm.mailStaysIn(DOMAIN), crm.mailReaches(REVIEWER), crm.subjectAtMost(60)],
  async (since: string) => {
    const lost = (await crm.deals()).filter((deal) => deal.status === "lost" && deal.closesOn >= since);
    const owners = [...new Set(lost.map((deal) => deal.ownerEmail))];

    let body = "";
    lost.forEach((deal, index) => {
      body += `${index + 1}. ${deal.title} (${deal.value.toFixed(0)})\n`;
    });

    await crm.sendMail({
      to: REVIEWER,
      cc: owners.filter(isInternal),
      subject: lost.length > 0 ? `Deals lost since ${since.substring(0, 10)}` : "No deals lost",
      body: body || "Nothing to review.",
    });
  },
);
