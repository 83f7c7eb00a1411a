import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

type Outcome = { service: string; promoted: true } | { service: string; promoted: false; why: string };

async function withRetry<T>(action: () => Promise<T>, attempts = 3): Promise<T> {
  let lastError: unknown;
  for (let i = 0; i < attempts; i++) {
    try {
      return await action();
    } catch (error) {
      lastError = error;
    }
  }
  throw lastError;
}

async function promote(service: string, tag: string): Promise<Outcome> {
  await withRetry(() => rollouts.deploy({ service, tag, env: "staging" }));

  const check = await withRetry(() => rollouts.health(service, "staging"));
  if (check.status !== "healthy") return { service, promoted: false, why: check.reason };

  await rollouts.deploy({ service, tag, env: "production" });
  return { service, promoted: true };
}

// expect proved
export const promoteReleaseTrain = guaranteed(
  [rollouts.stagedFirst(), rollouts.healthyInStaging()],
  async (manifest: Record<string, string>) => {
    const outcomes: Outcome[] = [];
    for (const [service, tag] of Object.entries(manifest)) {
      const outcome = await promote(service, tag);
      outcomes.push(outcome);
      if (!outcome.promoted) break;
    }
    await chat.post(
      "#deploys",
      outcomes.map((o) => (o.promoted ? `${o.service}: live` : `${o.service}: held (${o.why})`)).join("\n"),
    );
    return outcomes;
  },
);
