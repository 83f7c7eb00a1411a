import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SUCCESSORS = ["ines@example.com", "tomas@example.com", "wei@example.com"];

class AccountRouter {
  private readonly byCompany = new Map<string, string>();
  private turn = 0;

  constructor(private readonly reps: readonly string[]) {}

  /** Everyone at one company goes to the same rep. */
  ownerFor(contact: crm.Contact): string {
    const company = contact.company?.name ?? contact.email.split("@").at(-1) ?? "";
    let owner = this.byCompany.get(company);
    if (owner === undefined) {
      owner = this.reps[this.turn++ % this.reps.length];
      this.byCompany.set(company, owner);
    }
    return owner;
  }
}

// expect proved
export const reassignDepartedRep = guaranteed(
  [crm.assignsOnly(SUCCESSORS), crm.keepsAddresses()],
  async (departed: string) => {
    const router = new AccountRouter(SUCCESSORS);
    const orphans = (await crm.contacts("active")).filter((contact) => contact.ownerEmail === departed);
    const failed: string[] = [];
    for (const contact of orphans) {
      try {
        await crm.updateContact(contact.id, { ownerEmail: router.ownerFor(contact) });
      } catch {
        failed.push(contact.id);
      }
    }
    return { moved: orphans.length - failed.length, failed };
  },
);
