import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

enum Severity {
  Minor = 1,
  Major,
  Critical,
}

const CHAIN = ["primary", "secondary", "management"];

function classify(status: rollouts.Health): Severity | undefined {
  if (status.status === "healthy") return status.errorRate > 0.01 ? Severity.Minor : undefined;
  return status.status === "down" ? Severity.Critical : Severity.Major;
}

// expect proved
export const escalateIncident = guaranteed(
  [chat.pagesOnly(CHAIN), chat.postsOnlyTo(["#incidents"])],
  async (service: string) => {
    const severity = classify(await rollouts.health(service, "production"));
    if (severity === undefined) return "healthy";

    const summary = `${Severity[severity]} incident on ${service}`;
    const { ts } = await chat.post("#incidents", summary);
    for (const team of CHAIN.slice(0, severity)) {
      const { acknowledged } = await chat.page(team, summary);
      if (acknowledged) {
        await chat.post("#incidents", `${team} is on it`, { thread: ts });
        return "acknowledged";
      }
    }
    return "unanswered";
  },
);
