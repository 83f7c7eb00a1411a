import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

type LowerEnvironment = Exclude<rollouts.Environment, "production">;

async function quietly(service: string, action: () => Promise<void>): Promise<void> {
  try {
    await rollouts.muteAlerts(service);
    await action();
  } finally {
    await rollouts.unmuteAlerts(service);
  }
}

// expect proved
export const syncStagingWithProduction = guaranteed(
  [rollouts.neverTouches("production"), rollouts.alertsRestored()],
  async (includeDev: boolean) => {
    const targets: LowerEnvironment[] = includeDev ? ["staging", "dev"] : ["staging"];
    const live = await rollouts.services("production");
    const synced: string[] = [];

    for (const target of targets) {
      const current = await rollouts.services(target);
      for (const { name, image, tier } of live) {
        const existing = current.find((service) => service.name === name);
        if (existing?.image.tag === image.tag) continue;

        await quietly(name, async () => {
          await rollouts.deploy({ service: name, tag: image.tag, env: target });
          if (!existing) await rollouts.scale(name, target, tier === "critical" ? 2 : 1);
        });
        synced.push(`${target}/${name}@${image.tag}`);
      }
    }
    return synced;
  },
);
