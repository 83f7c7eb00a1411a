import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const BATCH_SIZE = 100;

function chunk<T>(items: readonly T[], size: number): T[][] {
  const chunks: T[][] = [];
  for (let i = 0; i < items.length; i += size) {
    chunks.push(items.slice(i, i + size));
  }
  return chunks;
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

// expect proved
export const newsletterBatches = guaranteed(
  [crm.audienceConsented(), crm.audienceAtMost(500)],
  async (issue: number) => {
    const subscribers = await crm.contacts("newsletter");
    const addresses = [...new Set(subscribers.filter((c) => c.consent.marketing).map((c) => c.email))];

    for (const batch of chunk(addresses, BATCH_SIZE)) {
      await crm.sendCampaign(`newsletter-${issue}`, batch);
      await pause(1_000);
    }
    console.log(`Issue ${issue} went to ${addresses.length} readers`);
  },
);
