import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

const MAX_ERROR_RATE = 0.01;
const delay = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function becomesHealthy(service: string, env: rollouts.Environment, checks = 10): Promise<boolean> {
  for (let i = 0; i < checks; i++) {
    await delay(15_000);
    const health = await rollouts.health(service, env);
    if (health.status === "healthy" && health.errorRate < MAX_ERROR_RATE) return true;
  }
  return false;
}

// expect proved
export const promoteRelease = guaranteed(
  [rollouts.stagedFirst(), rollouts.healthyInStaging(), chat.postsTo("#releases")],
  async (serviceNames: string[], tag: string) => {
    const lines: string[] = [];
    let ok = true;

    for (const service of serviceNames) {
      const release = { service, tag };
      await rollouts.deploy({ ...release, env: "staging" });
      if (!(await becomesHealthy(service, "staging"))) {
        lines.push(`${service}: unhealthy in staging, release stopped`);
        ok = false;
        break;
      }

      await rollouts.deploy({ ...release, env: "production" });
      ok = await becomesHealthy(service, "production");
      lines.push(`${service}: ${ok ? "live" : "deployed but unhealthy, release stopped"}`);
      if (!ok) break;
    }

    await chat.post("#releases", [`Release ${tag}`, ...lines].join("\n"));
    return ok;
  },
);
