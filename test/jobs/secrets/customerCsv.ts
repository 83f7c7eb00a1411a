import { guaranteed } from "ts-surety";
import * as audit from "../trusted/desk/audit.js";
import * as files from "../trusted/desk/files.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

type Column = { title: string; value: (customer: records.Customer) => string | number };

const COLUMNS: Column[] = [
  { title: "id", value: (c) => c.id },
  { title: "company", value: (c) => c.company },
  { title: "plan", value: (c) => c.plan },
  { title: "seats", value: (c) => c.seats },
  { title: "location", value: ({ address }) => `${address.city}, ${address.country}` },
  { title: "tags", value: (c) => c.tags.join(";") },
];

function quote(cell: string | number): string {
  const text = String(cell);
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// expect proved
export const customerCsv = guaranteed([rules.noIdentityInFiles()], async (segment: string) => {
  const customers = await records.list(segment);
  customers.sort((a, b) => a.company.localeCompare(b.company));

  const rows = [
    COLUMNS.map(({ title }) => title),
    ...customers.map((customer) => COLUMNS.map((column) => column.value(customer))),
  ];
  const path = `exports/${segment}-${new Date().toISOString().slice(0, 10)}.csv`;

  await files.write(path, rows.map((row) => row.map(quote).join(",")).join("\n"));
  await audit.record("customers.exported", { segment, path, rows: customers.length });
  return path;
});
