import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";
import * as storage from "../trusted/storage.js";

const FREEZE_PERCENT = 5;
const FOLDER = "freezes/";

const slug = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");

// expect proved
export const changeFreezeHold = guaranteed(
  [
    rollouts.percentAtMost(FREEZE_PERCENT),
    rollouts.deploysAtMost(0),
    storage.writesUnder(FOLDER),
    storage.noTraversal(),
  ],
  async (freezeName: string, exemptOwners: readonly string[] = []) => {
    const inFlight = (await rollouts.flags("production")).filter(
      ({ percent, permanent, owner }) => !permanent && percent > 0 && percent < 100 && !exemptOwners.includes(owner),
    );

    // Record where each rollout stood, so that it can resume after the freeze.
    const before = Object.fromEntries(inFlight.map(({ key, percent }) => [key, percent]));
    await storage.write(`${FOLDER}${slug(freezeName) || "unnamed"}.json`, JSON.stringify(before, null, 2), {
      contentType: "application/json",
    });

    let lowered = 0;
    for (const flag of inFlight) {
      const changedToday = Date.now() - Date.parse(flag.changedAt) < 86_400_000;
      const percent = changedToday ? 0 : Math.min(flag.percent, FREEZE_PERCENT);
      if (percent === flag.percent) continue;
      await rollouts.setFlag(flag.key, "production", percent);
      lowered += 1;
    }
    return { held: inFlight.length, lowered };
  },
);
