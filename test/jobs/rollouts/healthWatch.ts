import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

const ESCALATION = ["sre-primary", "sre-secondary", "engineering-leads"];

interface Finding {
  service: rollouts.Service;
  health: rollouts.Health;
}

async function probe(service: rollouts.Service): Promise<Finding> {
  try {
    return { service, health: await rollouts.health(service.name, "production") };
  } catch (error) {
    return { service, health: { status: "down", reason: `probe failed: ${(error as Error).message}` } };
  }
}

const describe = ({ service, health }: Finding): string =>
  health.status === "healthy" ? `${service.name} is fine` : `${service.name} is ${health.status} (${health.reason})`;

async function escalate(summary: string): Promise<void> {
  for (const team of ESCALATION) {
    const { acknowledged } = await chat.page(team, summary);
    if (acknowledged) return;
  }
}

// expect proved
export const healthWatch = guaranteed(
  [chat.pagesAtMost(3), chat.pagesOnly(ESCALATION), chat.postsOnlyTo(["#incidents"])],
  async () => {
    const findings = await Promise.all((await rollouts.services("production")).map(probe));
    const unhealthy = findings.filter(({ health }) => health.status !== "healthy");
    if (unhealthy.length === 0) return "all clear";

    const critical = unhealthy.filter(({ service, health }) => service.tier === "critical" && health.status === "down");
    if (critical.length > 0) {
      await escalate(critical.map(describe).join("; "));
    }
    await chat.post("#incidents", unhealthy.map(describe).join("\n"));
    return `${unhealthy.length} unhealthy`;
  },
);
