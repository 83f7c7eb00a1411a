import { guarantee } from "ts-surety";
import * as bank from "./trusted/bank.js";

export class Billing {
  @guarantee(bank.maxSpend(500), bank.paysInvoices())
  static async payOverdue(): Promise<number> {
    let spent = 0;
    for (const { payee, amount, overdue } of await bank.invoices()) {
      if (!overdue || spent + amount > 500) continue;
      spent += amount;
      await bank.transfer(payee, amount);
    }
    return spent;
  }
}
