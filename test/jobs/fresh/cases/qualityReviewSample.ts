import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const REVIEWERS = ["qa-emea", "qa-amer", "qa-apac"];
const REVIEWS_EACH = 5;

function scorecard(ticket: tickets.Ticket): string {
  const replies = ticket.comments.filter(({ author }) => author === ticket.assignee).length;
  return [
    `Picked for quality review. Handled by ${ticket.assignee}, with ${replies} ${replies === 1 ? "reply" : "replies"}.`,
    "Please score accuracy, tone and speed from 1 to 5.",
  ].join("\n");
}

// expect proved
export const qualityReviewSample = guaranteed(
  [tickets.assignsOnly(REVIEWERS), tickets.loadAtMost(REVIEWS_EACH), tickets.internalOnly(), tickets.closesAtMost(0)],
  async (rate: number) => {
    const solved = await tickets.search({ status: "solved" });
    const sample = solved.filter(
      ({ assignee, labels, requester }) =>
        assignee !== null && !labels.includes("qa-review") && (requester.plan === "enterprise" || Math.random() < rate),
    );

    const load = new Map(REVIEWERS.map((reviewer) => [reviewer, 0]));
    for (const ticket of sample) {
      const [reviewer] = REVIEWERS.filter((name) => name !== ticket.assignee && load.get(name)! < REVIEWS_EACH).sort(
        (a, b) => load.get(a)! - load.get(b)!,
      );
      if (!reviewer) continue;

      load.set(reviewer, load.get(reviewer)! + 1);
      await tickets.comment(ticket.id, scorecard(ticket), "internal");
      await tickets.change(ticket.id, { assignee: reviewer, labels: [...ticket.labels, "qa-review"] });
    }
    return Object.fromEntries(load);
  },
);
