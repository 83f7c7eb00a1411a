import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as storage from "../trusted/storage.js";

const COLUMNS = ["id", "email", "name", "stage", "company"];

const slugify = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "") || "segment";

function csvCell(value: string | undefined): string {
  if (value === undefined) return "";
  return /[",\n]/.test(value) ? `"${value.replace(/"/g, '""')}"` : value;
}

function toRow({ id, email, name, stage, company }: crm.Contact): string {
  const fullName = [name.first, name.last].filter(Boolean).join(" ");
  return [id, email, fullName, stage, company?.name].map(csvCell).join(",");
}

// expect proved
export const exportSegmentCsv = guaranteed(
  [storage.writesUnder("exports/"), storage.noTraversal(), storage.neverPublic()],
  async (segment: string) => {
    const contacts = await crm.contacts(segment);
    const folder = `exports/${slugify(segment)}`;
    const csv = [COLUMNS.join(","), ...contacts.map(toRow)].join("\n");

    await storage.write(`${folder}/contacts.csv`, csv, { acl: "private", contentType: "text/csv" });
    await storage.write(
      `${folder}/manifest.json`,
      JSON.stringify({ segment, rows: contacts.length, exportedAt: new Date().toISOString() }),
      { contentType: "application/json" },
    );
    return folder;
  },
);
