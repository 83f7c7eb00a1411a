import { guaranteed } from "ts-surety";
import * as files from "../trusted/desk/files.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

const normalise = (taxId: string) => taxId.replace(/[\s.-]/g, "").toUpperCase();

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// expect proved
export const duplicateAccounts = guaranteed([rules.noIdentityInFiles(), rules.noIdentityLogged()], async () => {
  const customers = (await records.list("active")).filter((customer) => customer.taxId !== "");
  const byTaxId = groupBy(customers, (customer) => normalise(customer.taxId));
  const proposals: object[] = [];

  for (const group of byTaxId.values()) {
    if (group.length < 2) continue;
    const [keep, ...merge] = group.toSorted((a, b) => b.seats - a.seats);
    proposals.push({ keep: keep.id, company: keep.company, merge: merge.map(({ id }) => id) });
    console.log(`${keep.company} has duplicate accounts`);
  }

  await files.write("reports/duplicate-accounts.json", JSON.stringify(proposals, null, 2));
});
