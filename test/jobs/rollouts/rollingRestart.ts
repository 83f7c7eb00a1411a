import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const ORDER = { batch: 0, standard: 1, critical: 2 };

class RestartFailed extends Error {
  constructor(
    readonly service: string,
    reason: string,
  ) {
    super(`${service} did not come back: ${reason}`);
    this.name = "RestartFailed";
  }
}

// expect proved
export const rollingRestart = guaranteed(
  [rollouts.alertsRestored(), rollouts.neverTouches("production")],
  async (env: "dev" | "staging") => {
    const fleet = await rollouts.services(env);
    fleet.sort((a, b) => ORDER[a.tier] - ORDER[b.tier]);
    const restarted: string[] = [];

    for (const { name, image } of fleet) {
      await rollouts.muteAlerts(name);
      try {
        await rollouts.deploy({ service: name, tag: image.tag, env });
        const after = await rollouts.health(name, env);
        if (after.status !== "healthy") throw new RestartFailed(name, after.reason);
        restarted.push(name);
      } finally {
        await rollouts.unmuteAlerts(name);
      }
    }
    return restarted;
  },
);
