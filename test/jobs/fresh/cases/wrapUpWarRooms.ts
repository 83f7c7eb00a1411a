import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as storage from "../trusted/storage.js";
import * as tickets from "../trusted/tickets.js";

const PROTECTED = ["#inc-general", "#inc-process"];
const TRANSCRIPTS = "postmortems/transcripts/";

const render = (messages: chat.Message[]) =>
  messages
    .filter((message) => !message.bot)
    .toReversed()
    .map(({ ts, user, text }) => `[${ts}] ${user}: ${text}`)
    .join("\n");

// expect proved
export const wrapUpWarRooms = guaranteed(
  [chat.warnsBeforeArchiving(), chat.neverArchives(PROTECTED), storage.writesUnder(TRANSCRIPTS), storage.neverPublic()],
  async () => {
    const [channels, solved] = await Promise.all([
      chat.channels(),
      tickets.search({ status: "solved", label: "incident" }),
    ]);
    const solvedIds = new Set(solved.map(({ id }) => id));
    const failures: string[] = [];

    for (const { name } of channels) {
      if (PROTECTED.includes(name)) continue;
      const match = name.match(/^#inc-(\d+)/);
      if (!match || !solvedIds.has(Number(match[1]))) continue;

      try {
        const key = `${TRANSCRIPTS}${match[1]}.txt`;
        await storage.write(key, render(await chat.history(name, 1000)), { acl: "private", contentType: "text/plain" });
        await chat.post(name, `The incident is solved. The transcript is at ${key}; this channel is being archived.`);
        await chat.archive(name);
      } catch (error) {
        failures.push(`${name}: ${error instanceof Error ? error.message : String(error)}`);
      }
    }
    return failures;
  },
);
