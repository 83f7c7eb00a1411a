import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const normalise = (email: string): string =>
  email
    .trim()
    .toLowerCase()
    .replace(/\+[^@]*@/, "@");

// expect proved
export const mergeDuplicates = guaranteed([crm.noUpdateAfterDelete(), crm.deletesOnly(["lead"])], async () => {
  const leads = (await crm.contacts("imported")).filter((contact) => contact.stage === "lead");
  const groups = new Map<string, crm.Contact[]>();
  for (const lead of leads) {
    const key = normalise(lead.email);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(lead);
  }

  const surplus: crm.Contact[] = [];
  for (const group of groups.values()) {
    if (group.length < 2) continue;
    const [keeper, ...others] = group;
    const tags = [...new Set(group.flatMap((contact) => contact.tags))];
    await crm.updateContact(keeper.id, { tags });
    surplus.push(...others);
  }

  for (const { id } of surplus) await crm.deleteContact(id);
  return surplus.length;
});
