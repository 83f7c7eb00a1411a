import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

interface Settings {
  version: number;
  darkMode?: boolean;
  theme?: "light" | "dark";
}

function parse(text: string): Settings | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && "version" in value ? (value as Settings) : undefined;
  } catch {
    return undefined;
  }
}

function upgrade({ darkMode, ...rest }: Settings): Settings {
  return { ...rest, version: 2, theme: darkMode ? "dark" : "light" };
}

// expect proved
export const upgradeSettingsFiles = guaranteed(
  [storage.writesUnder("settings/"), storage.neverPublic(), storage.removesAtMost(0)],
  async (token?: string) => {
    const page = await storage.list("settings/", token);
    const unreadable: string[] = [];
    for (const { key } of page.objects) {
      if (!key.endsWith(".json")) continue;
      const settings = parse(await storage.read(key));
      if (!settings) {
        unreadable.push(key);
      } else if (settings.version === 1) {
        await storage.copy(key, `${key}.v1.bak`);
        await storage.write(key, JSON.stringify(upgrade(settings), null, 2), { contentType: "application/json" });
      }
    }
    return { unreadable, next: page.token };
  },
);
