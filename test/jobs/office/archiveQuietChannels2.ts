import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const PROTECTED = ["#general", "#announcements", "#incidents", "#security"];
const QUIET_DAYS = 90;
const NOTICE = `Nobody has posted here for ${QUIET_DAYS} days, so this channel is being archived. Ask in #it-help to get it back.`;

function isQuiet(channel: chat.Channel, now: number): boolean {
  if (channel.lastMessageAt === null) return channel.members.length <= 1;
  return now - Date.parse(channel.lastMessageAt) > QUIET_DAYS * 86_400_000;
}

// expect proved
export const archiveQuietChannels = guaranteed(
  [chat.neverArchives(PROTECTED), chat.warnsBeforeArchiving()],
  async () => {
    const now = Date.now();
    const candidates = (await chat.channels())
      .filter((channel) => !channel.isPrivate && !PROTECTED.includes(channel.name))
      .filter((channel) => !channel.topic?.toLowerCase().includes("[keep]"))
      .filter((channel) => isQuiet(channel, now));

    const archived: string[] = [];
    for (const channel of candidates) {
      try {
        await chat.post(channel.name, NOTICE);
        await chat.archive(channel.name);
        archived.push(channel.name);
      } catch (error) {
        console.warn(`Skipping ${channel.name}:`, error);
      }
    }
    return archived;
  },
);
