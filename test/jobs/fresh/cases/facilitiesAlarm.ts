import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

interface Reading {
  sensor: string;
  kind: "temperature" | "water" | "door";
  value: number;
}

function problem({ sensor, kind, value }: Reading): string | null {
  switch (kind) {
    case "temperature":
      return value > 32 ? `${sensor} is at ${value.toFixed(1)}°C` : null;
    case "water":
      return value > 0 ? `${sensor} detects water` : null;
    case "door":
      return value > 600 ? `${sensor} has been open for ${Math.round(value / 60)} minutes` : null;
  }
}

// expect proved
export const facilitiesAlarm = guaranteed(
  [chat.pagesAtMost(3), chat.pagesOnly(["facilities", "security"]), chat.postsOnlyTo(["#office"])],
  async (readings: Reading[]) => {
    const problems = readings.map(problem).filter((text): text is string => text !== null);
    if (problems.length === 0) return "quiet";

    const summary = problems.join("; ");
    const chain = ["facilities", "facilities", "security"];
    let acknowledged = false;
    while (!acknowledged && chain.length > 0) {
      const team = chain.shift()!;
      try {
        ({ acknowledged } = await chat.page(team, summary));
      } catch (error) {
        console.error(`Could not page ${team}`, error);
      }
    }
    await chat.post("#office", `${summary}. ${acknowledged ? "Someone is on it." : "Nobody has answered the page."}`);
    return acknowledged ? "acknowledged" : "unanswered";
  },
);
