import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const SPAM = [/crypto(currency)? offer/i, /\bSEO\b/, /guest post/i];

function partition<T>(items: T[], test: (item: T) => boolean): [T[], T[]] {
  const yes: T[] = [];
  const no: T[] = [];
  for (const item of items) (test(item) ? yes : no).push(item);
  return [yes, no];
}

// expect proved
export const closeSpam = guaranteed(
  [tickets.leavesClosedAlone(), tickets.closesOnly(["new"]), tickets.closesAtMost(200)],
  async () => {
    const inbox = await tickets.search({ status: "new" });
    const [spam, genuine] = partition(
      inbox,
      ({ subject, requester }) => requester.plan === "free" && SPAM.some((pattern) => pattern.test(subject)),
    );

    for (const { id, labels } of genuine) {
      await tickets.change(id, { labels: labels.concat("screened") });
    }
    for (const { id } of spam) {
      await tickets.close(id);
    }
    return { spam: spam.length, genuine: genuine.length };
  },
);
