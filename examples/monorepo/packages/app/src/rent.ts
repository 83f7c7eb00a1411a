import * as bank from "@example/bank";
import { payBill } from "@example/billing";
import { guaranteed } from "ts-surety";

// The proof reads payBill, one package up, and lateFee, two up. Raise MAX_FEE past 100 and this fails to build.
export const payRent = guaranteed([bank.maxSpend(1000), bank.onlyPayee("landlord")], async (daysLate: number) => {
  await payBill("landlord", 900, daysLate);
});
