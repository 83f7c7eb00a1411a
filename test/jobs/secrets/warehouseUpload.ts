import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";
import * as web from "../trusted/desk/web.js";

const ENDPOINT = "https://warehouse.example.com/ingest/tickets";
const BATCH_SIZE = 50;

function chunk<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

// expect proved
export const warehouseUpload = guaranteed([rules.noSecretLogged(), rules.noSecretReturned()], async (queue: string) => {
  const rows = (await inbox.unread(queue)).map(({ id, urgent, receivedAt }) => ({ id, urgent, receivedAt }));
  if (rows.length === 0) return { uploaded: 0, failed: 0 };

  const lease = await vault.lease("warehouse-writer");
  console.info(`lease ${lease.id} runs until ${new Date(lease.expiresAt).toISOString()}`);
  const headers = { authorization: `Bearer ${lease.token}`, "content-type": "application/json" };
  const totals = { uploaded: 0, failed: 0 };

  try {
    for (const [index, batch] of chunk(rows, BATCH_SIZE).entries()) {
      // A response or an error may echo the headers, so neither is shown.
      const response = await web.post(ENDPOINT, headers, JSON.stringify(batch)).catch(() => null);
      if (response?.status === 200) {
        totals.uploaded += batch.length;
      } else {
        totals.failed += batch.length;
        console.error(`batch ${index} was not accepted`);
      }
    }
  } finally {
    await vault.revoke(lease.id);
  }
  return totals;
});
