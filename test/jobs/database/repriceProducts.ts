import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const TABLE = "products";

interface PriceChange {
  category: string;
  percent: number;
}

function reprice(row: database.Row, { category, percent }: PriceChange): database.Row | undefined {
  const { price } = row.fields;
  if (row.fields.category !== category || typeof price !== "number") return;
  const next = structuredClone(row);
  next.fields.price = Math.round(price * (1 + percent / 100));
  next.updatedAt = new Date().toISOString();
  return next;
}

// expect proved
export const repriceProducts = guaranteed(
  [database.updatesOnly(TABLE), database.rowsAtMost(2_000)],
  async (change: PriceChange) => {
    let afterId = 0;
    for (let page = 0; page < 5; page++) {
      const rows = await database.select(TABLE, { afterId, limit: 400 });
      const changed = rows.map((row) => reprice(row, change)).filter((row) => row !== undefined);
      if (changed.length > 0) await database.update(TABLE, changed);
      if (rows.length < 400) return;
      afterId = rows[rows.length - 1].id;
    }
  },
);
