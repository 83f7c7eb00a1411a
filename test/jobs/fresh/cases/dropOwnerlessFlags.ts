import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";
import * as chat from "../trusted/chat.js";

const ENVIRONMENTS: rollouts.Environment[] = ["dev", "staging", "production"];

// expect unknown
export const dropOwnerlessFlags = guaranteed(
  [rollouts.keepsPermanentFlags(), chat.postsOnlyTo(["#platform"])],
  async (staff: string[]) => {
    const employed = new Set(staff.map((name) => name.toLowerCase()));
    const everywhere = (await Promise.all(ENVIRONMENTS.map((env) => rollouts.flags(env)))).flat();

    const copies = new Map<string, rollouts.Flag[]>();
    for (const flag of everywhere) copies.set(flag.key, [...(copies.get(flag.key) ?? []), flag]);

    const dropped: string[] = [];
    const needOwner: string[] = [];
    for (const [key, flags] of copies) {
      if (flags.some(({ owner }) => employed.has(owner.toLowerCase()))) continue;
      if (flags.every(({ percent, permanent }) => percent === 0 && !permanent)) {
        await rollouts.deleteFlag(key);
        dropped.push(key);
      } else {
        needOwner.push(key);
      }
    }

    if (needOwner.length > 0) await chat.post("#platform", `These flags need a new owner: ${needOwner.join(", ")}`);
    return { dropped, needOwner };
  },
);
