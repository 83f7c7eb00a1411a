import { guaranteed } from "ts-surety";
import * as files from "../trusted/desk/files.js";
import * as inbox from "../trusted/desk/inbox.js";
import * as model from "../trusted/desk/model.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

const WORKERS = 3;

async function mapLimited<T, R>(items: T[], limit: number, work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  let next = 0;
  const worker = async () => {
    while (next < items.length) {
      const index = next++;
      results[index] = await work(items[index]);
    }
  };
  await Promise.all(Array.from({ length: limit }, worker));
  return results;
}

// expect proved
export const churnSummaries = guaranteed(
  [rules.noIdentityInPrompts(), rules.noIdentityInFiles()],
  async (month: string) => {
    const [churned, tickets] = await Promise.all([records.list(`churned-${month}`), inbox.unread("cancellations")]);
    const cases = churned
      .map((customer) => ({ customer, said: tickets.filter((t) => t.customerId === customer.id).map((t) => t.body) }))
      .filter(({ said }) => said.length > 0);

    const summaries = await mapLimited(cases, WORKERS, async ({ customer, said }) => {
      const reason = await model.complete(
        `Why did this ${customer.plan} account leave? One sentence.\n${said.join("\n")}`,
      );
      return { company: customer.company, seats: customer.seats, reason: reason.trim() };
    });

    await files.write(`reports/churn-${month}.jsonl`, summaries.map((summary) => JSON.stringify(summary)).join("\n"));
    return summaries.length;
  },
);
