import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";
import * as chat from "../trusted/chat.js";

const CEILING = 50;

async function isStruggling(service: rollouts.Service): Promise<boolean> {
  try {
    const health = await rollouts.health(service.name, "production");
    return health.status !== "healthy" || health.errorRate > 0.05;
  } catch {
    return true;
  }
}

// expect proved
export const shedOptionalFeatures = guaranteed(
  [rollouts.onlyFlagsUnder("optional."), rollouts.percentAtMost(CEILING), chat.pagesAtMost(1)],
  async () => {
    const critical = (await rollouts.services("production")).filter((service) => service.tier === "critical");
    const struggling = (await Promise.all(critical.map(isStruggling))).filter(Boolean).length;
    if (struggling === 0) return [];

    const severe = struggling * 2 >= critical.length;
    const previous: [key: string, percent: number][] = [];
    for (const flag of await rollouts.flags("production")) {
      if (!flag.key.startsWith("optional.") || flag.percent === 0) continue;
      await rollouts.setFlag(flag.key, "production", severe ? 0 : Math.round(flag.percent / 2));
      previous.push([flag.key, flag.percent]);
    }
    if (severe) await chat.page("sre", `${struggling} critical services are struggling; optional features are off`);
    return previous;
  },
);
