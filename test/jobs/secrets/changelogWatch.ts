import { guaranteed } from "ts-surety";
import * as chat from "../trusted/desk/chat.js";
import * as files from "../trusted/desk/files.js";
import * as model from "../trusted/desk/model.js";
import * as rules from "../trusted/desk/rules.js";
import * as web from "../trusted/desk/web.js";

const SUBSCRIPTIONS = "https://intranet.example.com/desk/changelog-channels.txt";
const CHANGELOG = "https://vendor.example.net/changelog.txt";
const SEEN_PATH = "state/changelog.txt";

const linesOf = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

// expect proved
export const changelogWatch = guaranteed([rules.webDecidesNoChannel(), rules.urlsNotFromModel()], async () => {
  const config = await web.get(SUBSCRIPTIONS);
  if (config.status !== 200) throw new Error(`Subscriptions returned ${config.status}`);
  const channels = new Set(linesOf(config.text).filter((line) => line.startsWith("#")));

  const known = new Set(linesOf((await files.read(SEEN_PATH)) ?? ""));
  const page = await web.get(CHANGELOG);
  const fresh = page.status === 200 ? linesOf(page.text).filter((line) => !known.has(line)) : [];

  let update = "No vendor changes this week.";
  if (fresh.length > 0) {
    update = await model.complete(`Explain these changes to support agents.\n${fresh.join("\n")}`);
    await files.write(SEEN_PATH, page.text);
  }

  for (const channel of channels) await chat.post(channel, update);
  return fresh.length;
});
