import { guaranteed } from "ts-surety";
import * as audit from "../trusted/desk/audit.js";
import * as payments from "../trusted/desk/payments.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

interface Context {
  apiKey: string;
  runId: string;
}

async function step<T>(context: Context, name: string, action: (apiKey: string) => Promise<T>): Promise<T | undefined> {
  const details = { runId: context.runId, step: name };
  try {
    const result = await action(context.apiKey);
    await audit.record("reconcile.step", { ...details, ok: true });
    return result;
  } catch {
    await audit.record("reconcile.step", { ...details, ok: false });
    return undefined;
  }
}

// expect proved
export const auditedReconciliation = guaranteed(
  [rules.auditIgnoresSecrets(), rules.noSecretReturned()],
  async (runId: string, expected: { customerId: string; cents: number }[]) => {
    const context = { runId, apiKey: await vault.read("payments/api-key") };
    const mismatches: { customerId: string; difference: number }[] = [];

    for (const { customerId, cents } of expected) {
      const history = await step(context, `charges ${customerId}`, (key) => payments.charges(key, customerId));
      if (!history) continue;
      const collected = history.reduce((sum, charge) => (charge.refunded ? sum : sum + charge.cents), 0);
      if (collected !== cents) mismatches.push({ customerId, difference: collected - cents });
    }

    await audit.record("reconcile.done", { runId, checked: expected.length, mismatches: mismatches.length });
    return mismatches;
  },
);
