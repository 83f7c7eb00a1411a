import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";
import * as storage from "../trusted/storage.js";

const MAX_LENGTH = 3_000;
const FOOTER = "\nFull notes: https://example.com/changelog";
const AUDIENCES = {
  "#releases": ["feat", "fix", "perf"],
  "#support": ["feat", "fix"],
  "#sales": ["feat"],
};

function parseNotes(markdown: string): { kind: string; summary: string }[] {
  return markdown.split(/\r?\n/).flatMap((line) => {
    const match = /^[-*] (\w+)(?:\(.+?\))?: (.+)$/.exec(line.trim());
    return match ? [{ kind: match[1], summary: match[2] }] : [];
  });
}

// expect proved
export const releaseAnnouncement = guaranteed(
  [chat.textAtMost(MAX_LENGTH), chat.postsPerChannel(1), chat.postsOnlyTo(["#releases", "#support", "#sales"])],
  async (version: string) => {
    const notes = parseNotes(await storage.read(`releases/${version}/CHANGELOG.md`));

    for (const [channel, kinds] of Object.entries(AUDIENCES)) {
      const relevant = notes.filter((note) => kinds.includes(note.kind));
      if (relevant.length === 0) continue;

      let text = `Version ${version} is live.`;
      for (const { summary } of relevant) text += `\n- ${summary}`;
      await chat.post(channel, text.substring(0, MAX_LENGTH - FOOTER.length) + FOOTER);
    }
    return notes.length;
  },
);
