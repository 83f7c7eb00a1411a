import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const TABLE = "parcels";
const BATCH = 250;
const MAX_BATCHES = 20;
const GRAMS_PER: Record<string, number> = { g: 1, kg: 1000, oz: 28.3495, lb: 453.592 };

function toGrams(text: unknown): number | null {
  if (typeof text !== "string") return null;
  const match = /^\s*(\d+(?:\.\d+)?)\s*(g|kg|oz|lb)s?\s*$/i.exec(text);
  if (!match) return null;
  const [, amount, unit] = match;
  return Math.round(Number(amount) * GRAMS_PER[unit.toLowerCase()]);
}

// expect proved
export const convertWeightsToGrams = guaranteed(
  [database.updatesOnly(TABLE), database.rowsAtMost(BATCH * MAX_BATCHES)],
  async ({ resumeAfter = 0, dryRun = false }: { resumeAfter?: number; dryRun?: boolean } = {}) => {
    let cursor = resumeAfter;
    let converted = 0;
    for (let batch = 0; batch < MAX_BATCHES; batch++) {
      const rows = await database.select(TABLE, { afterId: cursor, limit: BATCH });
      if (rows.length === 0) return { done: true, cursor, converted };

      const updatedAt = new Date().toISOString();
      const changed = rows.flatMap((row) => {
        const grams = row.fields.weight_grams == null ? toGrams(row.fields.weight) : null;
        return grams === null ? [] : [{ id: row.id, updatedAt, fields: { ...row.fields, weight_grams: grams } }];
      });
      if (!dryRun && changed.length > 0) await database.update(TABLE, changed);

      converted += changed.length;
      cursor = Math.max(...rows.map(({ id }) => id));
      if ((await database.replicaLag()) > 30) break;
    }
    return { done: false, cursor, converted };
  },
);
