import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

const CHAINS: Record<rollouts.Service["tier"], string[]> = {
  critical: ["on-call", "platform", "engineering-leads"],
  standard: ["on-call", "platform"],
  batch: [],
};

async function tryPage(team: string, summary: string): Promise<boolean> {
  try {
    return (await chat.page(team, summary)).acknowledged;
  } catch {
    return false;
  }
}

// expect proved
export const escalateUnhealthyService = guaranteed(
  [chat.pagesAtMost(3), chat.pagesOnly(["on-call", "platform", "engineering-leads"]), chat.postsOnlyTo(["#incidents"])],
  async (name: string) => {
    const service = (await rollouts.services("production")).find((candidate) => candidate.name === name);
    if (!service) throw new Error(`Unknown service: ${name}`);

    const health = await rollouts.health(name, "production");
    if (health.status === "healthy") return "healthy";

    const summary = `${name} is ${health.status}: ${health.reason}`;
    const { ts: thread } = await chat.post("#incidents", summary);

    for (const team of CHAINS[service.tier]) {
      if (await tryPage(team, summary)) {
        await chat.post("#incidents", `Acknowledged by ${team}.`, { thread });
        return "acknowledged";
      }
    }
    await chat.post("#incidents", "Nobody has picked this up yet.", { thread });
    return "unacknowledged";
  },
);
