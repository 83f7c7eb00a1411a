import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const wait = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function pickRandom<T>(items: T[]): T | undefined {
  return items[Math.floor(Math.random() * items.length)];
}

// expect proved
export const chaosDrill = guaranteed(
  [rollouts.alertsRestored(), rollouts.neverTouches("production"), rollouts.replicasBetween(1, 1000)],
  async () => {
    const services = await rollouts.services("staging");
    const victim = pickRandom(services.filter(({ tier, replicas }) => tier !== "batch" && replicas >= 2));
    if (!victim) return null;

    try {
      await rollouts.muteAlerts(victim.name);
      await rollouts.scale(victim.name, "staging", Math.floor(victim.replicas / 2));
      await wait(120_000);
      const { status } = await rollouts.health(victim.name, "staging");
      return { service: victim.name, survived: status === "healthy" };
    } finally {
      try {
        await rollouts.scale(victim.name, "staging", victim.replicas);
      } finally {
        await rollouts.unmuteAlerts(victim.name);
      }
    }
  },
);
