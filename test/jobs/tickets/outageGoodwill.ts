import { guaranteed } from "ts-surety";
import * as payments from "../trusted/payments.js";
import * as tickets from "../trusted/tickets.js";

const POOL_CENTS = 300_000;
const MOST_PER_CUSTOMER = 5_000;

// expect proved
export const outageGoodwill = guaranteed(
  [payments.creditsAtMost(POOL_CENTS), payments.creditPerCustomer(MOST_PER_CUSTOMER)],
  async (incident: string) => {
    const reports = await tickets.search({ status: "solved", label: incident });
    const customers = Array.from(new Set(reports.map((ticket) => ticket.requester.customerId)));
    if (!customers.length) {
      console.log(`Nobody reported ${incident}`);
      return 0;
    }

    const share = Math.min(MOST_PER_CUSTOMER, Math.floor(POOL_CENTS / customers.length));
    for (const customerId of customers) {
      await payments.credit(customerId, share, `With our apologies for ${incident}`);
    }
    return share;
  },
);
