import { guaranteed } from "ts-surety";
import * as chat from "../trusted/desk/chat.js";
import * as payments from "../trusted/desk/payments.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

const DAY = 86_400_000;

class Gateway {
  constructor(
    readonly account: string,
    private readonly apiKey: string,
  ) {}

  static async open(account: string): Promise<Gateway> {
    return new Gateway(account, await vault.read(`payments/${account}/api-key`));
  }

  async dueWithin(days: number): Promise<payments.Dispute[]> {
    const deadline = Date.now() + days * DAY;
    const all = await payments.disputes(this.apiKey);
    return all.filter(({ dueAt }) => dueAt <= deadline).sort((a, b) => a.dueAt - b.dueAt);
  }

  describe(): string {
    return `account ${this.account}`;
  }
}

// expect proved
export const disputeDigest = guaranteed([rules.noSecretInMessages()], async (accounts: string[]) => {
  for (const account of new Set(accounts)) {
    const gateway = await Gateway.open(account);
    try {
      const due = await gateway.dueWithin(3);
      if (due.length === 0) continue;
      const bullets = due.map(
        (dispute) => `- ${dispute.id}: ${dispute.reason}, due ${new Date(dispute.dueAt).toISOString()}`,
      );
      await chat.post("#disputes", [`Due soon on ${gateway.describe()}`, ...bullets].join("\n"));
    } catch {
      await chat.post("#desk-ops", `Could not report disputes for ${gateway.describe()}`);
    }
  }
});
