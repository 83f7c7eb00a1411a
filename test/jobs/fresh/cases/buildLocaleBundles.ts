import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const LOCALES = ["de", "es", "fr", "ja", "pt-BR"] as const;
const OUTPUT = "cdn/i18n/";
const MIN_COVERAGE = 0.8;

type Messages = Record<string, string>;

async function load(locale: string): Promise<Messages> {
  try {
    return JSON.parse(await storage.read(`translations/${locale}.json`)) as Messages;
  } catch (cause) {
    throw new Error(`Cannot load the ${locale} translations`, { cause });
  }
}

const placeholders = (text: string) =>
  [...text.matchAll(/\{(\w+)\}/g)]
    .map((match) => match[1])
    .sort()
    .join();

// expect unknown
export const buildLocaleBundles = guaranteed(
  [storage.writesUnder(OUTPUT), storage.noTraversal(), storage.writesAtMost(6), storage.removesAtMost(0)],
  async () => {
    const source = await load("en");
    const ids = Object.keys(source);
    const published: string[] = [];

    await Promise.all(
      LOCALES.map(async (locale) => {
        const translated = await load(locale);
        const usable = ids.filter((id) => translated[id] && placeholders(translated[id]) === placeholders(source[id]));
        if (usable.length < ids.length * MIN_COVERAGE) {
          console.warn(`${locale}: only ${usable.length} of ${ids.length} messages are usable`);
          return;
        }
        const bundle = { ...source, ...Object.fromEntries(usable.map((id) => [id, translated[id]])) };
        await storage.write(`${OUTPUT}${locale}.json`, JSON.stringify(bundle), {
          acl: "public",
          contentType: "application/json",
        });
        published.push(locale);
      }),
    );

    await storage.write(`${OUTPUT}index.json`, JSON.stringify(published.sort()), { acl: "public" });
    return published;
  },
);
