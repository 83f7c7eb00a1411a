import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const MIN_REPLICAS = 2;
const MAX_REPLICAS = 40;
const TARGET_CPU = 0.6;

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

function desiredReplicas({ replicas, cpu, tier }: rollouts.Service): number | undefined {
  if (cpu === undefined || !Number.isFinite(cpu)) return undefined;
  if (Math.abs(cpu - TARGET_CPU) < 0.1) return undefined;

  let wanted = Math.ceil((replicas * cpu) / TARGET_CPU);
  // Critical services shrink one replica at a time.
  if (tier === "critical" && wanted < replicas) wanted = replicas - 1;
  return clamp(wanted, MIN_REPLICAS, MAX_REPLICAS);
}

// expect proved
export const cpuAutoscaler = guaranteed(
  [rollouts.replicasBetween(MIN_REPLICAS, MAX_REPLICAS)],
  async (env: rollouts.Environment) => {
    const changes: string[] = [];
    for (const service of await rollouts.services(env)) {
      if (service.tier === "batch") continue;
      const target = desiredReplicas(service);
      if (target === undefined || target === service.replicas) continue;
      await rollouts.scale(service.name, env, target);
      changes.push(`${service.name}: ${service.replicas} -> ${target}`);
    }
    return changes;
  },
);
