import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as rollouts from "../trusted/rollouts.js";

const MAX_ROLLBACKS = 3;
const RECENT_MS = 2 * 60 * 60 * 1000;

// expect proved
export const emergencyRollback = guaranteed(
  [rollouts.deploysAtMost(MAX_ROLLBACKS), chat.pagesOnly(["release"]), chat.postsAtLeast(1)],
  async (previousTags: Record<string, string | undefined>) => {
    const suspects: rollouts.Release[] = [];
    for (const { name, image } of await rollouts.services("production")) {
      const tag = previousTags[name];
      if (!tag || Date.now() - new Date(image.builtAt).getTime() > RECENT_MS) continue;
      const { status } = await rollouts.health(name, "production");
      if (status !== "healthy") suspects.push({ service: name, tag, env: "production" });
    }

    if (suspects.length > MAX_ROLLBACKS) await chat.page("release", `${suspects.length} services are unwell`);
    suspects.length = Math.min(suspects.length, MAX_ROLLBACKS);

    await Promise.all(suspects.map((release) => rollouts.deploy(release)));
    await chat.post(
      "#releases",
      suspects.length ? `Rolled back ${suspects.map((s) => s.service).join(", ")}` : "All well",
    );
  },
);
