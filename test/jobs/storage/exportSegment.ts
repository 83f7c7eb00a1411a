import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";
import * as storage from "../trusted/storage.js";

const SEGMENT_NAME = /^[a-z][a-z0-9-]{0,39}$/;
const COLUMNS = ["id", "email", "stage"] as const;

function cell(value: string): string {
  return /[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
}

function toCsv(rows: crm.Contact[]): string {
  return [COLUMNS.join(","), ...rows.map((row) => COLUMNS.map((column) => cell(row[column])).join(","))].join("\n");
}

// expect proved
export const exportSegment = guaranteed(
  [storage.writesUnder("exports/"), storage.noTraversal(), storage.neverPublic()],
  async (segment: string) => {
    if (!SEGMENT_NAME.test(segment)) {
      throw new TypeError(`Not a segment name: ${JSON.stringify(segment)}`);
    }
    const key = `exports/${segment}/contacts.csv`;
    await storage.write(key, toCsv(await crm.contacts(segment)), { contentType: "text/csv" });
    return key;
  },
);
