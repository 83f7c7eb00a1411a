import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const WAVE_SIZE = 250;
const BATCH_SIZE = 100;

function seatsOf(contact: crm.Contact): number {
  return contact.company?.seats ?? 1;
}

// expect proved
export const betaWaitlistWave = guaranteed([crm.audienceConsented(), crm.audienceAtMost(WAVE_SIZE)], async () => {
  const [waitlist, advisors] = await Promise.all([crm.contacts("beta-waitlist"), crm.contacts("advisory-board")]);
  const ranked = [...advisors, ...waitlist.toSorted((a, b) => seatsOf(b) - seatsOf(a))];

  const addresses = ranked
    .filter(({ consent, tags }) => consent.marketing && !tags.includes("beta"))
    .map(({ email }) => email);
  const pending = Array.from(new Set(addresses)).slice(0, WAVE_SIZE);
  const invited = pending.length;

  while (pending.length > 0) {
    await crm.sendCampaign("beta-invite", pending.splice(0, BATCH_SIZE));
  }
  return { invited };
});
