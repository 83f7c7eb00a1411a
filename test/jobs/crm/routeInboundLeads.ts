import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SMB_DESKS = ["smb-east@example.com", "smb-west@example.com"];
const ENTERPRISE_DESK = "enterprise@example.com";

class Rotation<T> {
  private position = 0;

  constructor(private readonly members: readonly T[]) {}

  next(): T {
    return this.members[this.position++ % this.members.length];
  }
}

// expect proved
export const routeInboundLeads = guaranteed(
  [crm.assignsOnly(["smb-east@example.com", "smb-west@example.com", "enterprise@example.com"]), crm.updatesAtMost(150)],
  async () => {
    const rotation = new Rotation(SMB_DESKS);
    const unowned = (await crm.contacts("inbound")).filter((lead) => lead.ownerEmail === null).slice(0, 150);
    const tally: Record<string, number> = {};

    for (const lead of unowned) {
      const ownerEmail = lead.company && lead.company.seats >= 200 ? ENTERPRISE_DESK : rotation.next();
      await crm.updateContact(lead.id, { ownerEmail, tags: lead.tags.concat("auto-routed") });
      tally[ownerEmail] = (tally[ownerEmail] || 0) + 1;
    }
    return tally;
  },
);
