import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface Alert {
  tenant: string;
  roles: m.Role[];
  event: string;
  lockMemberId?: string;
}

async function everyMember(tenant: string, cursor?: string): Promise<m.Member[]> {
  const { items, next } = await m.listMembers(tenant, cursor);
  return next ? items.concat(await everyMember(tenant, next)) : items;
}

// expect proved
export const securityAlert = guaranteed(
  (alert) => [m.notifiesMembers(alert.roles), m.scopedTo(alert.tenant)],
  async ({ tenant, roles, event, lockMemberId }: Alert) => {
    const audience = (await everyMember(tenant)).filter(({ active, role }) => active && roles.includes(role));

    if (lockMemberId !== undefined) {
      await m.update({ table: "members", where: { tenant, id: lockMemberId }, set: { active: false } });
    }

    // One bad mailbox must not keep the others from hearing.
    const unreached: string[] = [];
    for (const member of audience) {
      try {
        await m.sendNotice({ tenant, to: member.email, template: "security-alert", data: { event } });
      } catch {
        unreached.push(member.id);
      }
    }

    await m.audit({ tenant, action: "security.alert", subject: event, detail: `${unreached.length} unreached` });
    if (unreached.length > 0) throw new Error(`could not alert ${unreached.join(", ")}`);
    return audience.length;
  },
);
