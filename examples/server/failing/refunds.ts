import { guarantee } from "ts-surety";
import * as ledger from "../src/trusted/ledger.js";

export class Refunds {
  @guarantee(ledger.creditsAtMost(100))
  async issue(customer: string, amounts: number[]): Promise<void> {
    for (const amount of amounts) {
      if (amount > 0) await ledger.credit(customer, amount);
    }
  }
}
