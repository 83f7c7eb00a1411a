import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const PLATFORM = process.env.PLATFORM_TENANT ?? "platform";
const BATCH = 50;

async function addContacts(tenant: string, into: Set<string>): Promise<void> {
  let cursor: string | undefined;
  do {
    const page = await m.listMembers(tenant, cursor);
    for (const { email, role, active } of page.items) {
      if (active && (role === "owner" || role === "admin")) into.add(email);
    }
    cursor = page.next;
  } while (cursor);
}

// expect proved
export const outageNotice = guaranteed(
  () => [m.notifiesMembers(["owner", "admin"]), m.scopedTo(PLATFORM)],
  async (incident: { id: string; summary: string; tenants: string[] }) => {
    // An address that runs several shops gets one notice.
    const contacts = new Set<string>();
    for (const tenant of incident.tenants) await addContacts(tenant, contacts);

    const addresses = [...contacts];
    const data = { incident: incident.id, summary: incident.summary };
    for (let i = 0; i < addresses.length; i += BATCH) {
      const batch = addresses.slice(i, i + BATCH);
      await Promise.all(batch.map((to) => m.sendNotice({ tenant: PLATFORM, to, template: "outage", data })));
    }
    return addresses.length;
  },
);
