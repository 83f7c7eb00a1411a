import { guaranteed } from "ts-surety";
import * as inbox from "../trusted/desk/inbox.js";
import * as mail from "../trusted/desk/mail.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";
import * as web from "../trusted/desk/web.js";

const PAGER_URL = "https://pager.example.com/incidents";
const DUTY_MANAGER = "duty-manager@example.com";
const OVERDUE_MS = 30 * 60_000;

function pagerFor(token: string) {
  return async (summary: string): Promise<boolean> => {
    try {
      const { status } = await web.post(PAGER_URL, { authorization: `Token ${token}` }, JSON.stringify({ summary }));
      if (status === 202) return true;
    } catch {
      console.warn("the pager is unreachable");
    }
    return false;
  };
}

// expect proved
export const escalationPager = guaranteed(
  [rules.recipientsNotFromInbox(), rules.noSecretInMessages(), rules.noSecretLogged()],
  async (queue: string) => {
    const onShift = (await records.agents()).filter((agent) => agent.onShift && agent.queues.includes(queue));
    const overdue = (await inbox.unread(queue)).filter((t) => t.urgent && Date.now() - t.receivedAt > OVERDUE_MS);
    const page = pagerFor(await vault.read("pager/token"));
    let turn = 0;

    for (const ticket of overdue) {
      const paged = await page(`Overdue: ${ticket.subject}`);
      const recipients = onShift.length > 0 ? [onShift[turn++ % onShift.length].email] : [];
      if (!paged || recipients.length === 0) recipients.push(DUTY_MANAGER);

      const subject = `${paged ? "Paged" : "NOT paged"}: ${ticket.subject}`;
      await Promise.all(recipients.map((to) => mail.send({ to, subject, body: ticket.body })));
    }
  },
);
