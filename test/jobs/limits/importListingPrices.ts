import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

const BATCH_SIZE = 25;

interface Session {
  user: { id: string; tenant: string; role: m.Role };
}
interface PriceRow {
  match: { id: string; tenant?: string };
  price: string;
}

function parseCents(text: string): number | null {
  const cents = Math.round(Number(text.replace(",", ".")) * 100);
  return Number.isSafeInteger(cents) && cents > 0 ? cents : null;
}

// expect proved
export const importListingPrices = guaranteed(
  (session, _rows, reportTo) => [m.scopedTo(session.user.tenant), m.noticesAtMost(reportTo ? 1 : 0)],
  async (session: Session, rows: PriceRow[], reportTo?: string) => {
    const { tenant, role, id: userId } = session.user;
    if (role === "staff") throw new Error("staff cannot import prices");

    const changes: m.Change[] = [];
    for (const row of rows) {
      const price = parseCents(row.price);
      if (price === null) continue;
      changes.push({ table: "listings", where: { ...row.match, tenant }, set: { price } });
    }

    let changed = 0;
    for (let start = 0; start < changes.length; start += BATCH_SIZE) {
      const counts = await Promise.all(changes.slice(start, start + BATCH_SIZE).map((change) => m.update(change)));
      for (const count of counts) changed += count;
    }

    const summary = { changed, skipped: rows.length - changes.length };
    await m.audit({ tenant, action: "listings.import", subject: userId, detail: JSON.stringify(summary) });
    if (reportTo) await m.sendNotice({ tenant, to: reportTo, template: "import-finished", data: summary });
    return summary;
  },
);
