import { setTimeout as sleep } from "node:timers/promises";
import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const CEILING = 25;

async function isCalm(service: string): Promise<boolean> {
  const reading = await rollouts.health(service, "production");
  return "errorRate" in reading && reading.errorRate < 0.01;
}

// expect proved
export const canaryFlag = guaranteed(
  [rollouts.percentAtMost(CEILING), rollouts.onlyFlagsUnder("canary.")],
  async (service: string) => {
    const set = (percent: number): Promise<void> => rollouts.setFlag(`canary.${service}`, "production", percent);
    let percent = 1;

    try {
      for (;;) {
        await set(percent);
        await sleep(5 * 60_000);
        if (!(await isCalm(service))) throw new Error(`${service} suffers at ${percent}%`);
        if (percent >= CEILING) return percent;
        percent = Math.min(percent * 2, CEILING);
      }
    } catch (error) {
      await set(0);
      throw new Error("Canary rolled back", { cause: error });
    }
  },
);
