import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SEGMENTS = ["customers", "trials", "community"];
const SEND_LIMIT = 1_200;

function chunk<T>(items: T[], size: number): T[][] {
  const chunks: T[][] = [];
  for (let i = 0; i < items.length; i += size) chunks.push(items.slice(i, i + size));
  return chunks;
}

// expect proved
export const monthlyNewsletter = guaranteed(
  [crm.audienceConsented(), crm.audienceAtMost(SEND_LIMIT)],
  async ({ dryRun = false }: { dryRun?: boolean } = {}) => {
    const template = `newsletter-${new Date().toISOString().slice(0, 7)}`;
    const lists = await Promise.all(SEGMENTS.map((segment) => crm.contacts(segment)));

    const audience = new Set<string>();
    for (const contact of lists.flat()) {
      if (!contact.consent.marketing || contact.tags.includes("no-newsletter")) continue;
      audience.add(contact.email);
    }
    if (audience.size > SEND_LIMIT) {
      throw new Error(`An audience of ${audience.size} is over the plan's limit of ${SEND_LIMIT}`);
    }

    if (!dryRun) {
      for (const recipients of chunk([...audience], 100)) {
        await crm.sendCampaign(template, recipients);
      }
    }
    return { template, recipients: audience.size };
  },
);
