import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const PROTECTED = ["#general", "#announcements", "#incidents", "#security"];
const IDLE_MS = 90 * 24 * 60 * 60 * 1000;
const NOTICE = "This channel has been quiet for 90 days and is being archived. An admin can restore it.";

function isIdle(channel: chat.Channel): boolean {
  if (/\bkeep\b/i.test(channel.topic ?? "")) return false;
  return channel.lastMessageAt === null || Date.now() - Date.parse(channel.lastMessageAt) > IDLE_MS;
}

// expect proved
export const quietChannelArchiver = guaranteed(
  [chat.neverArchives(PROTECTED), chat.warnsBeforeArchiving()],
  async () => {
    const candidates = (await chat.channels())
      .filter((c) => !c.isPrivate && !PROTECTED.includes(c.name))
      .filter(isIdle);
    const archived: string[] = [];
    const skipped: string[] = [];

    for (const { name } of candidates) {
      try {
        await chat.post(name, NOTICE);
        await chat.archive(name);
        archived.push(name);
      } catch {
        skipped.push(name);
      }
    }

    await chat.post(
      "#it-ops",
      `Archived ${archived.length} channels; could not archive: ${skipped.join(" ") || "none"}`,
    );
  },
);
