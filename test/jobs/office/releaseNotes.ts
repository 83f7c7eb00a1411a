import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const MAX_MESSAGE = 2_000;
const COMMIT = /^(?<type>feat|fix)(?:\(.+?\))?: (?<text>.+)$/;

function toLine(commit: string): string[] {
  const groups = COMMIT.exec(commit)?.groups;
  return groups ? [`${groups.type === "feat" ? "New" : "Fixed"}: ${groups.text}`.slice(0, 200)] : [];
}

// expect proved
export const releaseNotes = guaranteed(
  [chat.textAtMost(MAX_MESSAGE), chat.postsAtLeast(1)],
  async (version: string, commits: string[]) => {
    let current = `Release ${version.slice(0, 20)}`;

    for (const line of commits.flatMap(toLine)) {
      if (current.length + line.length + 1 > MAX_MESSAGE) {
        await chat.post("#releases", current);
        current = line;
      } else {
        current += `\n${line}`;
      }
    }

    await chat.post("#releases", current);
  },
);
