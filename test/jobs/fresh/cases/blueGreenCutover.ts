import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const STEPS = [10, 25, 50, 100];
const MAX_ERROR_RATE = 0.01;

async function isHealthy(service: string, env: rollouts.Environment): Promise<boolean> {
  const health = await rollouts.health(service, env);
  return health.status === "healthy" && health.errorRate <= MAX_ERROR_RATE;
}

// expect proved
export const blueGreenCutover = guaranteed(
  [rollouts.stagedFirst(), rollouts.healthyInStaging(), rollouts.onlyFlagsUnder("traffic."), rollouts.alertsRestored()],
  async (app: string, idleColour: "blue" | "green", tag: string) => {
    const service = `${app}-${idleColour}`;
    const trafficFlag = `traffic.${service}`;
    const release = { service, tag };

    await rollouts.deploy({ ...release, env: "staging" });
    if (!(await isHealthy(service, "staging"))) return { switched: false, stoppedAt: "staging" };

    await rollouts.muteAlerts(service);
    try {
      await rollouts.deploy({ ...release, env: "production" });
    } finally {
      await rollouts.unmuteAlerts(service);
    }

    for (const percent of STEPS) {
      await rollouts.setFlag(trafficFlag, "production", percent);
      const ok = await isHealthy(service, "production").catch(() => false);
      if (!ok) {
        await rollouts.setFlag(trafficFlag, "production", 0);
        return { switched: false, stoppedAt: `${percent}%` };
      }
    }
    return { switched: true };
  },
);
