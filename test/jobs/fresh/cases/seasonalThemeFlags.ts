import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const PREFIX = "theme.";

interface Season {
  name: string;
  /** Month and day, as MM-DD. A season may wrap around the new year. */
  from: string;
  until: string;
}

const SEASONS: Season[] = [
  { name: "spring", from: "03-20", until: "04-20" },
  { name: "back-to-school", from: "08-15", until: "09-10" },
  { name: "winter", from: "12-01", until: "01-06" },
];

function isOn({ from, until }: Season, today: string): boolean {
  return from <= until ? today >= from && today <= until : today >= from || today <= until;
}

// expect proved
export const seasonalThemeFlags = guaranteed(
  [rollouts.onlyFlagsUnder(PREFIX), rollouts.keepsPermanentFlags(), rollouts.deploysAtMost(0)],
  async (env: rollouts.Environment) => {
    const today = new Date().toISOString().slice(5, 10);
    const existing = new Map<string, rollouts.Flag>();
    for (const flag of await rollouts.flags(env)) {
      if (flag.key.startsWith(PREFIX)) existing.set(flag.key, flag);
    }

    for (const season of SEASONS) {
      const key = PREFIX + season.name;
      const wanted = isOn(season, today) ? 100 : 0;
      if (existing.get(key)?.percent !== wanted) await rollouts.setFlag(key, env, wanted);
      existing.delete(key);
    }

    // Whatever is left belongs to a season that is no longer in the calendar.
    const leftovers = [...existing.values()].filter((flag) => !flag.permanent && flag.percent === 0);
    await Promise.all(leftovers.map(({ key }) => rollouts.deleteFlag(key)));
    return leftovers.map(({ key }) => key);
  },
);
