import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";
import * as chat from "../trusted/chat.js";

const MAX_STEPS = 8;
const CHANNEL = "#build-health";

async function probe(service: string, tag: string): Promise<boolean> {
  await rollouts.deploy({ service, tag, env: "dev" });
  const { status } = await rollouts.health(service, "dev");
  return status === "healthy";
}

// `tags` runs from the last build known to be good to the first known to be bad.
// expect refuted
export const bisectRegression = guaranteed(
  [
    rollouts.neverTouches("production"),
    rollouts.deploysAtMost(MAX_STEPS + 1),
    rollouts.alertsRestored(),
    chat.postsOnlyTo([CHANNEL]),
  ],
  async (service: string, tags: string[]) => {
    const original = (await rollouts.services("dev")).find(({ name }) => name === service)?.image.tag;
    if (original === undefined || tags.length < 2) return undefined;

    let good = 0;
    let bad = tags.length - 1;
    await rollouts.muteAlerts(service);
    try {
      for (let step = 0; step < MAX_STEPS && bad - good > 1; step++) {
        const middle = (good + bad) >> 1;
        if (await probe(service, tags[middle])) good = middle;
        else bad = middle;
      }
    } finally {
      await rollouts
        .deploy({ service, tag: original, env: "dev" })
        .catch((error) => console.error("Restore failed", error));
      await rollouts.unmuteAlerts(service);
    }

    const suspects = tags.slice(good + 1, bad + 1);
    await chat.post(
      CHANNEL,
      `${service} broke in ${suspects.length === 1 ? suspects[0] : `one of ${suspects.join(", ")}`}`,
    );
    return suspects;
  },
);
