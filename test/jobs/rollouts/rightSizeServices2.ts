import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const MIN_REPLICAS = 2;
const MAX_REPLICAS = 40;
const TARGET_CPU = { critical: 0.5, standard: 0.65, batch: 0.85 };

function desiredReplicas({ replicas, cpu, tier }: rollouts.Service): number | null {
  if (typeof cpu !== "number" || !Number.isFinite(cpu)) return null;
  const wanted = Math.ceil((replicas * cpu) / TARGET_CPU[tier]);
  return Math.max(MIN_REPLICAS, Math.min(MAX_REPLICAS, wanted));
}

// expect proved
export const rightSizeServices = guaranteed(
  [rollouts.replicasBetween(2, 40), rollouts.deploysAtMost(0)],
  async (env: rollouts.Environment) => {
    const resized: Record<string, { from: number; to: number }> = {};

    for (const service of await rollouts.services(env)) {
      if (service.replicas === 0) continue; // switched off on purpose
      const target = desiredReplicas(service);
      if (target === null || target === service.replicas) continue;

      if (target < service.replicas) {
        const { status } = await rollouts.health(service.name, env);
        if (status !== "healthy") continue;
      }
      await rollouts.scale(service.name, env, target);
      resized[service.name] = { from: service.replicas, to: target };
    }
    return resized;
  },
);
