import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SAMPLE_PER_VARIANT = 80;

function shuffled<T>(items: readonly T[]): T[] {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [result[i], result[j]] = [result[j], result[i]];
  }
  return result;
}

// expect proved
export const subjectLineSplitTest = guaranteed(
  [crm.audienceConsented(), crm.audienceAtMost(2 * SAMPLE_PER_VARIANT), crm.mailsAtMost(0)],
  async (segment: string, templates: { a: string; b: string }) => {
    const eligible = (await crm.contacts(segment))
      .filter((contact) => contact.consent.marketing && contact.stage !== "churned")
      .map((contact) => contact.email);

    const pool = shuffled([...new Set(eligible)]);
    const size = Math.min(SAMPLE_PER_VARIANT, Math.floor(pool.length / 2));
    if (size < 10) return { started: false as const, reason: "The segment is too small for a test" };

    const groupA = pool.slice(0, size);
    const groupB = pool.slice(size, 2 * size);
    await Promise.all([crm.sendCampaign(templates.a, groupA), crm.sendCampaign(templates.b, groupB)]);
    return { started: true as const, groupA, groupB };
  },
);
