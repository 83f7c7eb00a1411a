import { guaranteed } from "ts-surety";
import * as m from "../trusted/marketplace.js";

interface StatementRequest {
  tenant: string;
  month: string;
  recipients: string[];
}

function summarise(invoices: m.Invoice[]) {
  const outstanding = invoices.reduce((sum, invoice) => sum + invoice.amountDue, 0);
  return { invoices: invoices.length, outstanding: (outstanding / 100).toFixed(2) };
}

// expect proved
export const sendStatements = guaranteed(
  (request) => [
    m.notifiesOnly(request.recipients),
    m.noticesAtMost(request.recipients.length),
    m.scopedTo(request.tenant),
  ],
  async (request: StatementRequest) => {
    const { tenant, month } = request;
    const addresses = [...new Set(request.recipients)].filter((address) => address.includes("@"));
    if (addresses.length === 0) return { sent: 0, bounced: [] };

    const data = { month, ...summarise(await m.overdueInvoices(tenant)) };
    const outcomes = await Promise.allSettled(
      addresses.map((to) => m.sendNotice({ tenant, to, template: "statement", data })),
    );

    const bounced = addresses.filter((_address, index) => outcomes[index].status === "rejected");
    if (bounced.length > 0) {
      await m.audit({ tenant, action: "statement.bounced", subject: month, detail: bounced.join(", ") });
    }
    return { sent: addresses.length - bounced.length, bounced };
  },
);
