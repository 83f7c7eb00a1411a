import { guaranteed } from "ts-surety";
import * as chat from "../trusted/desk/chat.js";
import * as files from "../trusted/desk/files.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

const SETTINGS = ["support-address", "office-hours", "default-locale", "sla-minutes"];
const CREDENTIALS = ["payments/api-key", "pager/token"];
const PATH = "snapshots/desk-config.json";

const setting = (name: string) => vault.read(`public/${name}`);

function changedKeys(before: Record<string, unknown>, after: Record<string, string>): string[] {
  return Object.keys(after).filter((key) => before[key] !== after[key]);
}

// expect proved
export const configSnapshot = guaranteed([rules.noSecretInFiles(), rules.noSecretInMessages()], async () => {
  const snapshot: Record<string, string> = {};
  for (const name of SETTINGS) snapshot[name] = await setting(name);
  for (const name of CREDENTIALS) {
    const value = await vault.read(name);
    snapshot[name] = value ? "<set>" : "<unset>";
  }

  const previous = JSON.parse((await files.read(PATH)) ?? "{}") as Record<string, unknown>;
  const changed = changedKeys(previous, snapshot);
  if (changed.length === 0) return;

  await files.write(PATH, JSON.stringify(snapshot, null, 2));
  await chat.post("#desk-ops", changed.map((key) => `${key} is now ${snapshot[key]}`).join("\n"));
});
