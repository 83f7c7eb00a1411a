import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";
import * as storage from "../trusted/storage.js";

const MAX_CLOSED = 60;
const WEIGHT = { free: 1, pro: 3, enterprise: 10 } as const;
const THANKS = "Thank you for the suggestion. We have added your vote to our roadmap and will write if it ships.";

const areaOf = ({ labels }: tickets.Ticket) => labels.find((label) => label.startsWith("area:"))?.slice(5);

// expect proved
export const featureWishesToRoadmap = guaranteed(
  [
    tickets.explainsClosing(),
    tickets.closesOnly(["new", "open"]),
    tickets.closesAtMost(MAX_CLOSED),
    storage.writesUnder("roadmap/"),
  ],
  async () => {
    const label = "feature-request";
    const [fresh, open] = await Promise.all([
      tickets.search({ status: "new", label }),
      tickets.search({ status: "open", label }),
    ]);
    const wishes = [...fresh, ...open].filter((ticket) => areaOf(ticket) !== undefined).slice(0, MAX_CLOSED);
    if (!wishes.length) return 0;

    const votes = wishes.map((ticket) => ({
      ticket: ticket.id,
      area: areaOf(ticket),
      summary: ticket.subject,
      weight: WEIGHT[ticket.requester.plan],
    }));
    await storage.write(`roadmap/votes/${new Date().toISOString()}.json`, JSON.stringify(votes));

    const results = await Promise.allSettled(
      wishes.map(async ({ id }) => {
        await tickets.comment(id, THANKS, "public");
        await tickets.close(id);
      }),
    );
    return results.filter(({ status }) => status === "fulfilled").length;
  },
);
