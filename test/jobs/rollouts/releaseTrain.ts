import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

// expect proved
export const releaseTrain = guaranteed(
  [rollouts.stagedFirst(), rollouts.healthyInStaging()],
  async (manifest: Record<string, string>) => {
    const passed: [service: string, tag: string][] = [];

    for (const [service, tag] of Object.entries(manifest)) {
      try {
        await rollouts.deploy({ service, tag, env: "staging" });
        const check = await rollouts.health(service, "staging");
        if (check.status === "healthy" && check.errorRate < 0.005) passed.push([service, tag]);
      } catch (error) {
        console.error(`${service} stays behind`, error);
      }
    }

    for (const [service, tag] of passed) {
      await rollouts.deploy({ service, tag, env: "production" });
    }
    return passed.map(([service]) => service);
  },
);
