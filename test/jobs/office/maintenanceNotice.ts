import { guaranteed } from "ts-surety";
import * as chat from "../trusted/chat.js";

const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

interface Window {
  from: string;
  to: string;
  teams: { name: string; channels: string[] }[];
}

// expect proved
export const maintenanceNotice = guaranteed([chat.postsPerChannel(1), chat.postsTo("#ops")], async (window: Window) => {
  const text = `Maintenance from ${format.format(new Date(window.from))} to ${format.format(new Date(window.to))} UTC`;
  const seen = new Set(["#ops"]);
  await chat.post("#ops", text);

  for (const team of window.teams) {
    for (const name of team.channels) {
      if (!seen.has(name)) {
        seen.add(name);
        await chat.post(name, `${team.name}: ${text}`).catch(() => console.warn(`Could not reach ${name}`));
      }
    }
  }
  return seen.size;
});
