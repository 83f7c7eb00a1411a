import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

const MAX_CLOSES = 50;

async function retry<T>(action: () => Promise<T>, attempts = 3): Promise<T> {
  let lastError: unknown;
  for (let attempt = 0; attempt < attempts; attempt++) {
    try {
      return await action();
    } catch (error) {
      lastError = error;
      await new Promise((resolve) => setTimeout(resolve, 500 * (attempt + 1)));
    }
  }
  throw lastError;
}

// expect proved
export const announceShippedFix = guaranteed(
  [tickets.explainsClosing(), tickets.closesOnly(["waiting"]), tickets.closesAtMost(MAX_CLOSES)],
  async (bugId: string, version: string) => {
    const label = `bug:${bugId.toUpperCase()}`;
    const affected = await retry(() => tickets.search({ status: "waiting", label }));
    const message = `The problem you reported is fixed in version ${version}. Reply if you still see it.`;

    const closed: number[] = [];
    for (const { id, labels, requester } of affected.slice(0, MAX_CLOSES)) {
      await retry(() => tickets.change(id, { labels: [...labels.filter((l) => l !== label), `fixed:${version}`] }));
      await tickets.comment(id, message, "public");
      // Enterprise tickets stay open until the customer confirms.
      if (requester.plan === "enterprise") continue;
      await tickets.close(id);
      closed.push(id);
    }
    return { closed, remaining: Math.max(0, affected.length - MAX_CLOSES) };
  },
);
