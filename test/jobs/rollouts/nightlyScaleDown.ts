import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

interface Options {
  environments?: rollouts.Environment[];
  keepWarm?: string[];
  dryRun?: boolean;
}

const DEFAULTS: Required<Options> = { environments: ["dev", "staging"], keepWarm: [], dryRun: false };

// expect proved
export const nightlyScaleDown = guaranteed(
  [rollouts.neverTouches("production"), rollouts.replicasBetween(0, 1)],
  async (overrides: Options) => {
    const { environments, keepWarm, dryRun } = { ...DEFAULTS, ...overrides };
    const apply = dryRun ? async (...args: unknown[]) => console.log("would scale", ...args) : rollouts.scale;
    let saved = 0;

    for (const env of environments.filter((env, i, all) => env !== "production" && all.indexOf(env) === i)) {
      for (const service of await rollouts.services(env)) {
        const target = keepWarm.includes(service.name) || service.tier === "critical" ? 1 : 0;
        if (service.replicas <= target) continue;
        await apply(service.name, env, target);
        saved += service.replicas - target;
      }
    }
    return saved;
  },
);
