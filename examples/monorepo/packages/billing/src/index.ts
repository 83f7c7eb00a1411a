import * as bank from "@example/bank";
import { lateFee } from "@example/fees";

export async function payBill(payee: string, amount: number, daysLate: number): Promise<void> {
  await bank.transfer(payee, amount);
  if (daysLate > 0) await bank.transfer(payee, lateFee(daysLate));
}
