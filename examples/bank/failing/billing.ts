import { guarantee } from "ts-surety";
import * as bank from "../src/trusted/bank.js";

export class Billing {
  // Checks each invoice against the budget, and forgets the total.
  // expect refuted bank.maxSpend
  @guarantee(bank.maxSpend(500), bank.paysInvoices())
  static async payOverdue(): Promise<void> {
    for (const { payee, amount, overdue } of await bank.invoices()) {
      if (!overdue || amount > 500) continue;
      await bank.transfer(payee, amount);
    }
  }
}
