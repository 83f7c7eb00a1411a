import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SEGMENTS = ["customers", "trials", "community"];
const BATCH_SIZE = 100;
const MAX_AUDIENCE = 1_200;

function chunk<T>(items: T[], size: number): T[][] {
  const chunks: T[][] = [];
  for (let i = 0; i < items.length; i += size) chunks.push(items.slice(i, i + size));
  return chunks;
}

// expect proved
export const monthlyProductNewsletter = guaranteed(
  [crm.audienceConsented(), crm.audienceAtMost(MAX_AUDIENCE)],
  async (issue: number) => {
    const segments = await Promise.all(SEGMENTS.map((segment) => crm.contacts(segment)));
    const addresses = segments
      .flat()
      .filter((contact) => contact.consent.marketing && contact.stage !== "churned")
      .map((contact) => contact.email);

    const audience = [...new Set(addresses)];
    if (audience.length > MAX_AUDIENCE) throw new Error(`Audience of ${audience.length} is over the plan's limit`);

    const template = `newsletter-${String(issue).padStart(3, "0")}`;
    for (const batch of chunk(audience, BATCH_SIZE)) {
      await crm.sendCampaign(template, batch);
    }
    return audience.length;
  },
);
