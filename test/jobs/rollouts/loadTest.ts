import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const SIZES = [2, 4, 8, 16];

interface Sample {
  replicas: number;
  errorRate: number | null;
}

// expect proved
export const loadTest = guaranteed(
  [rollouts.alertsRestored(), rollouts.replicasBetween(2, 16), rollouts.neverTouches("production")],
  async (name: string) => {
    const samples: Sample[] = [];
    const started = performance.now();
    try {
      await rollouts.muteAlerts(name);
      for (const replicas of SIZES) {
        await rollouts.scale(name, "staging", replicas);
        const reading = await rollouts.health(name, "staging");
        samples.push({ replicas, errorRate: reading.status === "healthy" ? reading.errorRate : null });
      }
    } finally {
      await rollouts.unmuteAlerts(name);
      console.log(`Took ${Math.round(performance.now() - started)} ms`);
    }
    return samples.findLast((sample) => sample.errorRate !== null);
  },
);
