import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const PROTECTED = ["#general", "#announcements", "#incidents"];
const QUIET_MS = 120 * 24 * 3_600_000;

function isQuiet(channel: chat.Channel): boolean {
  return channel.lastMessageAt === null || Date.now() - Date.parse(channel.lastMessageAt) > QUIET_MS;
}

// expect proved
export const archiveQuietChannels = guaranteed(
  [chat.neverArchives(PROTECTED), chat.warnsBeforeArchiving()],
  async () => {
    const candidates = (await chat.channels())
      .filter((channel) => !PROTECTED.includes(channel.name))
      .filter((channel) => !channel.topic?.includes("[keep]"))
      .filter(isQuiet);
    const errors: Record<string, string> = {};

    for (const { name } of candidates) {
      try {
        await chat.post(name, "This channel has been quiet for four months and is being archived.");
      } catch (error) {
        errors[name] = error instanceof Error ? error.message : String(error);
        continue;
      }
      await chat.archive(name);
    }
    return errors;
  },
);
