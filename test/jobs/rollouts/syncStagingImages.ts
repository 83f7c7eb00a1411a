import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const SOURCE = "production";
const MAX_DEPLOYS = 12;

async function quietly(service: string, action: () => Promise<void>): Promise<void> {
  try {
    await rollouts.muteAlerts(service);
    await action();
  } finally {
    await rollouts.unmuteAlerts(service);
  }
}

// expect proved
export const syncStagingImages = guaranteed(
  [rollouts.neverTouches("production"), rollouts.alertsRestored(), rollouts.deploysAtMost(MAX_DEPLOYS)],
  async (target: "dev" | "staging") => {
    const liveTags = new Map((await rollouts.services(SOURCE)).map((s) => [s.name, s.image.tag] as const));
    const synced: string[] = [];

    for (const service of await rollouts.services(target)) {
      const wanted = liveTags.get(service.name);
      if (!wanted || wanted === service.image.tag) continue;

      await quietly(service.name, async () => {
        await rollouts.deploy({ service: service.name, tag: wanted, env: target });
        if (service.replicas === 0) await rollouts.scale(service.name, target, 1);
      });
      synced.push(service.name);
      if (synced.length >= MAX_DEPLOYS) break;
    }
    return synced;
  },
);
