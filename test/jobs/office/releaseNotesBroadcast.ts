import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

interface ReleaseNotes {
  title: string;
  version: string;
  changes: { area: "billing" | "mobile" | "api"; summary: string; breaking?: boolean }[];
}

const AUDIENCES = {
  billing: ["#finance-systems", "#support"],
  mobile: ["#mobile", "#support"],
  api: ["#partners", "#developers"],
};

// expect proved
export const releaseNotesBroadcast = guaranteed(
  [chat.postsPerChannel(1), chat.neverSays("@channel")],
  async (release: ReleaseNotes) => {
    const bullets = release.changes.map((c) => `• ${c.breaking ? "*Breaking:* " : ""}${c.summary}`);
    const text = [`*${release.title}* (v${release.version.replace(/^v/, "")})`, ...bullets].join("\n");
    if (text.includes("@channel")) throw new Error("Release notes must not notify whole channels");

    const targets = new Set(["#releases"]);
    release.changes.forEach(({ area }) => AUDIENCES[area].forEach((channel) => targets.add(channel)));

    const results = await Promise.allSettled(Array.from(targets, (channel) => chat.post(channel, text)));
    return { posted: results.filter((result) => result.status === "fulfilled").length, of: targets.size };
  },
);
