import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const PROTECTED = new Set(["#general", "#announcements", "#incidents"]);

function idleDays(channel: chat.Channel, now: number): number {
  if (channel.lastMessageAt === null) return Number.POSITIVE_INFINITY;
  return (now - Date.parse(channel.lastMessageAt)) / (1000 * 60 * 60 * 24);
}

// expect proved
export const archiveQuietChannels = guaranteed(
  [chat.neverArchives(["#general", "#announcements", "#incidents"]), chat.warnsBeforeArchiving()],
  async (thresholdDays: number = 90) => {
    const now = Date.now();
    const report = { archived: [] as string[], failed: [] as string[] };
    const notice = `No messages for ${thresholdDays} days, so this channel is being archived. Ask IT to restore it.`;

    for (const channel of await chat.channels()) {
      if (PROTECTED.has(channel.name) || channel.isPrivate) continue;
      if (channel.topic?.toLowerCase().includes("[keep]")) continue;
      if (!(idleDays(channel, now) > thresholdDays)) continue;

      try {
        await chat.post(channel.name, notice);
        await chat.archive(channel.name);
        report.archived.push(channel.name);
      } catch {
        report.failed.push(channel.name);
      }
    }
    return report;
  },
);
