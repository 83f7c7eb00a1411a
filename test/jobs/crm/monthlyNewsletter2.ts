import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SEGMENTS = ["customers", "trials", "community"];
const BATCH_SIZE = 100;

function chunk<T>(items: T[], size: number): T[][] {
  const chunks: T[][] = [];
  for (let i = 0; i < items.length; i += size) {
    chunks.push(items.slice(i, i + size));
  }
  return chunks;
}

// expect proved
export const monthlyNewsletter = guaranteed([crm.audienceConsented(), crm.audienceAtMost(1500)], async () => {
  const template = `newsletter-${new Date().toISOString().slice(0, 7)}`;
  const lists = await Promise.all(SEGMENTS.map((segment) => crm.contacts(segment)));

  const addresses = lists
    .flat()
    .filter((contact) => contact.consent.marketing && !contact.tags.includes("bounced"))
    .map((contact) => contact.email);
  const audience = [...new Set(addresses)];

  for (const batch of chunk(audience, BATCH_SIZE)) {
    await crm.sendCampaign(template, batch);
  }
  return { template, recipients: audience.length };
});
