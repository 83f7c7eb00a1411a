import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const DOMAIN = "example.com";
const FALLBACK_OWNER = `sales-desk@${DOMAIN}`;
const MAX_PAGES = 40;

// expect proved
export const multiTeamAccountHints = guaranteed(
  [crm.mailStaysIn(DOMAIN), crm.mailsOnce(), crm.subjectAtMost(78)],
  async () => {
    const byCompany = new Map<string, crm.Contact[]>();
    let page = 1;
    let more = true;
    while (more && page <= MAX_PAGES) {
      const result = await crm.contactPage(page++);
      for (const contact of result.items) {
        if (!contact.company) continue;
        const key = contact.company.name.trim().toLowerCase();
        if (!byCompany.has(key)) byCompany.set(key, []);
        byCompany.get(key)!.push(contact);
      }
      more = result.hasMore;
    }

    const hints = new Map<string, string[]>();
    for (const [company, people] of byCompany) {
      const customer = people.find(({ stage }) => stage === "customer");
      const trials = people.filter(({ stage }) => stage === "trial").length;
      if (!customer || trials === 0) continue;

      const owner = customer.ownerEmail?.endsWith(`@${DOMAIN}`) ? customer.ownerEmail : FALLBACK_OWNER;
      const lines = hints.get(owner) ?? [];
      lines.push(`- ${company}: ${trials} separate trial(s) beside the paid plan`);
      hints.set(owner, lines);
    }

    for (const [to, lines] of hints) {
      await crm.sendMail({
        to,
        subject: `${lines.length} of your accounts have new teams on trial`,
        body: lines.join("\n"),
      });
    }
    return hints.size;
  },
);
