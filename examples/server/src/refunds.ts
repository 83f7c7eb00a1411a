import { guarantee } from "ts-surety";
import * as ledger from "./trusted/ledger.js";

export class Refunds {
  @guarantee(ledger.creditsAtMost(100))
  async issue(customer: string, amounts: number[]): Promise<{ refunded: number; balance?: number }> {
    let refunded = 0;
    let balance: number | undefined;
    for (const amount of amounts) {
      if (!(amount > 0) || refunded + amount > 100) continue;
      refunded += amount;
      balance = await ledger.credit(customer, amount);
    }
    return { refunded, balance };
  }
}
