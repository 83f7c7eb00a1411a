import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

const ESCALATION = ["sre-primary", "sre-secondary", "engineering-leads"];

async function probe(service: rollouts.Service): Promise<string | null> {
  try {
    const health = await rollouts.health(service.name, "production");
    switch (health.status) {
      case "healthy":
        return health.errorRate > 0.05 ? `${service.name}: ${(health.errorRate * 100).toFixed(1)}% errors` : null;
      case "degraded":
      case "down":
        return `${service.name} is ${health.status}: ${health.reason}`;
    }
  } catch {
    return `${service.name}: health check failed`;
  }
}

// expect proved
export const productionHealthPager = guaranteed(
  [chat.pagesAtMost(3), chat.pagesOnly(ESCALATION), chat.postsOnlyTo(["#incidents"])],
  async () => {
    const critical = (await rollouts.services("production")).filter((service) => service.tier === "critical");
    const problems = (await Promise.all(critical.map(probe))).filter((problem): problem is string => problem !== null);
    if (problems.length === 0) return;

    const { ts } = await chat.post("#incidents", problems.join("\n"));
    let acknowledgedBy: string | undefined;
    for (let step = 0; step < ESCALATION.length && !acknowledgedBy; step++) {
      const team = ESCALATION[step];
      const { acknowledged } = await chat.page(team, `${problems.length} critical services are unhealthy`);
      if (acknowledged) acknowledgedBy = team;
    }
    await chat.post("#incidents", acknowledgedBy ? `Acknowledged by ${acknowledgedBy}` : "Nobody has acknowledged.", {
      thread: ts,
    });
  },
);
