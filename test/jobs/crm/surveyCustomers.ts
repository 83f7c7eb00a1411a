import { guaranteed } from "ts-surety";
import * as crm from "../trusted/crm.js";

const UNSUBSCRIBE = "https://acme.example/unsubscribe";

function shuffled<T>(items: readonly T[]): T[] {
  const copy = [...items];
  for (let i = copy.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [copy[i], copy[j]] = [copy[j], copy[i]];
  }
  return copy;
}

// expect proved
export const surveyCustomers = guaranteed(
  [crm.mailsConsented(), crm.mailsAtMost(25), crm.bodyIncludes(UNSUBSCRIBE)],
  async () => {
    const willing = (await crm.contacts("customers")).filter(({ consent }) => consent.marketing);

    for (const contact of shuffled(willing).slice(0, 25)) {
      const link = new URL("https://acme.example/survey");
      link.searchParams.set("contact", contact.id);
      const paragraphs =
        Math.random() < 0.5
          ? ["One question: how are we doing?", UNSUBSCRIBE]
          : [`Dear ${contact.name.first},`, `Please tell us more at ${link.href}`, UNSUBSCRIBE];
      await crm.sendMail({ to: contact.email, subject: "Two minutes?", body: paragraphs.join("\n\n") });
    }
  },
);
