import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

class CampaignBuffer {
  private pending: string[] = [];

  constructor(private readonly template: string) {}

  async add(address: string): Promise<void> {
    this.pending.push(address);
    if (this.pending.length >= 50) await this.flush();
  }

  async flush(): Promise<void> {
    if (this.pending.length === 0) return;
    await crm.sendCampaign(this.template, this.pending);
    this.pending = [];
  }
}

// expect proved
export const webinarInvites = guaranteed([crm.audienceConsented()], async (topic: string) => {
  const buffer = new CampaignBuffer(`webinar/${topic}`);
  for (const segment of ["customers", "trials"]) {
    for (const { email, consent, tags } of await crm.contacts(segment)) {
      if (consent.marketing && tags.includes(topic)) await buffer.add(email);
    }
  }
  await buffer.flush();
});
