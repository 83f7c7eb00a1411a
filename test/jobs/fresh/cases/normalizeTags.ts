import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const ALIASES: Record<string, string> = { ent: "enterprise", "small-biz": "smb", news: "newsletter" };
const MAX_UPDATES = 300;

function normalize(tags: string[]): string[] {
  const slugs = tags.map((tag) => tag.trim().toLowerCase().replace(/\s+/g, "-")).filter(Boolean);
  return [...new Set(slugs.map((slug) => (Object.hasOwn(ALIASES, slug) ? ALIASES[slug] : slug)))].sort();
}

async function* allContacts(): AsyncGenerator<crm.Contact> {
  for (let page = 1; ; page++) {
    const { items, hasMore } = await crm.contactPage(page);
    yield* items;
    if (!hasMore) return;
  }
}

// expect proved
export const normalizeTags = guaranteed([crm.keepsAddresses(), crm.updatesAtMost(MAX_UPDATES)], async () => {
  let updated = 0;
  for await (const contact of allContacts()) {
    const tags = normalize(contact.tags);
    if (tags.join() === contact.tags.toSorted().join()) continue;
    await crm.updateContact(contact.id, { tags });
    if (++updated >= MAX_UPDATES) return { updated, finished: false };
  }
  return { updated, finished: true };
});
