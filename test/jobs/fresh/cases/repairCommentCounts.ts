import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const PAGE = 500;
const MAX_REPAIRS = 2000;
const LOCK = "repair:comment-counts";

async function scan(table: string, visit: (rows: database.Row[]) => void): Promise<void> {
  let afterId = 0;
  for (;;) {
    const rows = await database.select(table, { afterId, limit: PAGE });
    visit(rows);
    if (rows.length < PAGE) return;
    afterId = rows.at(-1)!.id;
  }
}

// expect proved
export const repairCommentCounts = guaranteed(
  [database.releasesLocks(), database.updatesOnly("posts"), database.rowsAtMost(MAX_REPAIRS)],
  async () => {
    await database.lock(LOCK);
    try {
      const actual = new Map<number, number>();
      await scan("comments", (rows) => {
        for (const { fields } of rows) {
          const postId = Number(fields.post_id);
          actual.set(postId, (actual.get(postId) ?? 0) + 1);
        }
      });

      const drifted: database.Row[] = [];
      await scan("posts", (rows) => {
        for (const row of rows) {
          const count = actual.get(row.id) ?? 0;
          if (row.fields.comment_count !== count)
            drifted.push({ ...row, fields: { ...row.fields, comment_count: count } });
        }
      });

      const repairs = drifted.slice(0, MAX_REPAIRS);
      for (let i = 0; i < repairs.length; i += PAGE) {
        await database.update("posts", repairs.slice(i, i + PAGE));
      }
      return { repaired: repairs.length, remaining: drifted.length - repairs.length };
    } finally {
      await database.unlock(LOCK);
    }
  },
);
