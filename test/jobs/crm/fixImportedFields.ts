import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

interface Edit {
  id: string;
  fields: { email?: string; stage?: crm.Stage; tags?: string[] };
}

function slug(tag: string): string {
  return tag
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

// expect proved
export const fixImportedFields = guaranteed([crm.keepsAddresses(), crm.updatesAtMost(100)], async (edits: Edit[]) => {
  const queue = edits.slice(0, 100);

  async function worker(): Promise<void> {
    for (let edit = queue.shift(); edit; edit = queue.shift()) {
      const { stage, tags } = edit.fields;
      await crm.updateContact(edit.id, { stage, tags: tags?.map(slug) });
    }
  }

  await Promise.all(Array.from({ length: 4 }, worker));
  return edits.slice(100);
});
