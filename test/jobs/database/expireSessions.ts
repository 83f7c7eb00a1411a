import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const LOCK = "expire-sessions";

async function deleteInBatches(days: number): Promise<number> {
  let total = 0;
  let affected: number;
  do {
    ({ affected } = await database.execute("auth", `DELETE FROM sessions WHERE age_days > ${days} LIMIT 5000`));
    total += affected;
  } while (affected > 0);
  return total;
}

// expect proved
export const expireSessions = guaranteed(
  [database.releasesLocks(), database.singleStatements(), database.onlyStatements(["DELETE"])],
  async (days: number = 30) => {
    if (!(days >= 7)) throw new RangeError("Sessions are kept for at least a week");

    await database.lock(LOCK);
    const removed = await deleteInBatches(days).finally(() => database.unlock(LOCK));
    console.log(`Expired ${removed} sessions`);
    return removed;
  },
);
