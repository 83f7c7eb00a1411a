import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

interface Setting {
  key: string;
  percent: number;
}

function parseLine(line: string, number: number): Setting {
  const [name, raw = ""] = line.split("=").map((part) => part.trim());
  const percent = raw === "on" ? 100 : raw === "off" ? 0 : Number.parseInt(raw, 10);
  if (!name || Number.isNaN(percent) || percent < 0 || percent > 100) {
    throw new SyntaxError(`Line ${number}: expected name=on, name=off or name=0..100`);
  }
  return { key: name.startsWith("search.") ? name : `search.${name}`, percent };
}

// expect proved
export const applyFlagFile = guaranteed(
  [rollouts.onlyFlagsUnder("search."), rollouts.neverTouches("production")],
  async (text: string, env: rollouts.Environment) => {
    if (env === "production") throw new Error("Production flags go through review");

    const settings: Setting[] = [];
    text.split(/\r?\n/).forEach((line, index) => {
      if (line.trim() !== "" && !line.startsWith("#")) settings.push(parseLine(line, index + 1));
    });

    const current = new Map((await rollouts.flags(env)).map((flag) => [flag.key, flag.percent]));
    const changed = settings.filter(({ key, percent }) => current.get(key) !== percent);
    for (const { key, percent } of changed) await rollouts.setFlag(key, env, percent);
    return changed.length;
  },
);
