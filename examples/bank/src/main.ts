import { Billing } from "./billing.js";

console.log(`spent ${await Billing.payOverdue()} of 500`);
