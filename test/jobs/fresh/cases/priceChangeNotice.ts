import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const SUBJECT_LIMIT = 78;

function ellipsize(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit - 1).trimEnd() + "…";
}

async function notify(contact: crm.Contact, effective: string): Promise<"sent" | "suppressed"> {
  if (await crm.isSuppressed(contact.email)) return "suppressed";
  const account = contact.company?.name ?? "your account";
  await crm.sendMail({
    to: contact.email,
    subject: ellipsize(`New pricing for ${account} from ${effective}`, SUBJECT_LIMIT),
    body: `Hello ${contact.name.first},\n\nThe price per seat changes on ${effective}. Reply with any questions.`,
  });
  return "sent";
}

// expect proved
export const priceChangeNotice = guaranteed(
  [crm.checksSuppression(), crm.subjectAtMost(SUBJECT_LIMIT), crm.mailsAtMost(500)],
  async (effectiveOn: Date) => {
    const effective = effectiveOn.toLocaleDateString("en-GB", { dateStyle: "long" });
    const admins = (await crm.contacts("billing-admins")).filter(({ stage }) => stage === "customer");
    const outcomes = await Promise.allSettled(admins.map((admin) => notify(admin, effective)));

    const counts = { sent: 0, suppressed: 0, failed: 0 };
    for (const outcome of outcomes) {
      counts[outcome.status === "fulfilled" ? outcome.value : "failed"]++;
    }
    return counts;
  },
);
