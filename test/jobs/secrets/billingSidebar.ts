import { guaranteed } from "ts-surety";
import * as payments from "../trusted/desk/payments.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

const KEY_TTL_MS = 5 * 60_000;

let cached: { apiKey: string; loadedAt: number } | undefined;

async function paymentsKey(): Promise<string> {
  if (!cached || Date.now() - cached.loadedAt > KEY_TTL_MS) {
    cached = { apiKey: await vault.read("payments/api-key"), loadedAt: Date.now() };
  }
  return cached.apiKey;
}

// expect proved
export const billingSidebar = guaranteed(
  [rules.noSecretReturned(), rules.noSecretLogged()],
  async (customerId: string) => {
    console.debug("sidebar requested", { customerId, keyLoadedAt: cached?.loadedAt });
    const customer = await records.get(customerId);
    if (!customer) throw new Error(`Unknown customer ${customerId}`);

    const header = { company: customer.company, plan: customer.plan };
    try {
      const history = await payments.charges(await paymentsKey(), customerId);
      const recent = history
        .toSorted((a, b) => b.createdAt - a.createdAt)
        .slice(0, 5)
        .map(({ invoice, cents, refunded }) => ({ invoice, cents, refunded }));
      return { ...header, recent, degraded: false };
    } catch {
      cached = undefined;
      return { ...header, recent: [], degraded: true };
    }
  },
);
