// Contacts, deals and the mail that goes to them.
import { calls, contract, effect } from "ts-surety";

export type Stage = "lead" | "trial" | "customer" | "churned";

export interface Contact {
  id: string;
  email: string;
  name: { first: string; last?: string };
  stage: Stage;
  tags: string[];
  consent: { marketing: boolean; updatedAt: string };
  company?: { name: string; seats: number };
  ownerEmail: string | null;
  lastSeenAt?: string;
}

export interface Deal {
  id: string;
  title: string;
  value: number;
  ownerEmail: string;
  status: "open" | "won" | "lost";
  closesOn: string;
}
export interface ContactPatch {
  email?: string;
  stage?: Stage;
  tags?: string[];
  ownerEmail?: string;
  score?: number;
}
export interface Mail {
  to: string;
  cc?: string[];
  subject: string;
  body: string;
}

export const contacts = effect("crm.contacts", async (_segment: string): Promise<Contact[]> => [], {
  ensures: (rows) => rows.length <= 500,
  benign: true,
});
export const contactPage = effect(
  "crm.contactPage",
  async (_page: number): Promise<{ items: Contact[]; hasMore: boolean }> => ({ items: [], hasMore: false }),
  {
    requires: (page) => page >= 1,
    ensures: ({ items }) => items.length <= 50,
    benign: true,
  },
);
export const deals = effect("crm.deals", async (): Promise<Deal[]> => [], { benign: true });
export const isSuppressed = effect("crm.isSuppressed", async (_email: string): Promise<boolean> => false, {
  benign: true,
});
export const updateContact = effect(
  "crm.updateContact",
  async (_id: string, _patch: ContactPatch): Promise<void> => {},
  {
    requires: (_id, { score }) => score === undefined || (score >= 0 && score <= 100),
  },
);
export const deleteContact = effect("crm.deleteContact", async (_id: string): Promise<void> => {});
export const sendMail = effect("crm.sendMail", async (_mail: Mail): Promise<{ messageId: string }> => ({
  messageId: "",
}));
export const sendCampaign = effect(
  "crm.sendCampaign",
  async (_template: string, _recipients: string[]): Promise<void> => {},
  {
    requires: (_template, recipients) => recipients.length >= 1 && recipients.length <= 100,
  },
);

const mails = calls(sendMail);
const campaignRecipients = calls(sendCampaign).flatMap((_template, recipients) => recipients);

export const mailsAtMost = contract("crm.mailsAtMost", (n: number) => mails.count().atMost(n));
export const mailsOnce = contract("crm.mailsOnce", () => mails.distinct(({ to }) => to));
export const mailReaches = contract("crm.mailReaches", (address: string) => mails.some(({ to }) => to === address));
export const mailStaysIn = contract(
  "crm.mailStaysIn",
  (domain: string) =>
    mails.flatMap(({ to, cc = [] }) => [to, ...cc]).every((address) => address.endsWith(`@${domain}`)),
  { says: (domain) => `Mails and copies only addresses at ${domain}` },
);
export const subjectAtMost = contract("crm.subjectAtMost", (n: number) =>
  mails.every(({ subject }) => subject.length <= n),
);
export const bodyIncludes = contract("crm.bodyIncludes", (text: string) =>
  mails.every(({ body }) => body.includes(text)),
);
export const sameMailTo = contract("crm.sameMailTo", (a: string, b: string) =>
  mails
    .where(({ to }) => to === a)
    .sharesValue(
      mails.where(({ to }) => to === b),
      ({ body }) => body,
    ),
);
export const mailsConsented = contract("crm.mailsConsented", () =>
  mails.after(contacts, ([{ to }], { result }) => result.some((row) => row.email === to && row.consent.marketing)),
);
export const checksSuppression = contract("crm.checksSuppression", () =>
  mails.after(isSuppressed, ([{ to }], { args, result }) => args[0] === to && !result),
);
export const audienceAtMost = contract("crm.audienceAtMost", (n: number) => campaignRecipients.count().atMost(n));
export const audienceConsented = contract("crm.audienceConsented", () =>
  campaignRecipients.after(contacts, ([to], { result }) =>
    result.some((row) => row.email === to && row.consent.marketing),
  ),
);
export const keepsAddresses = contract("crm.keepsAddresses", () =>
  calls(updateContact).every((_id, { email }) => email === undefined),
);
export const updatesAtMost = contract("crm.updatesAtMost", (n: number) => calls(updateContact).count().atMost(n));
export const assignsOnly = contract("crm.assignsOnly", (owners: readonly string[]) =>
  calls(updateContact).every((_id, { ownerEmail }) => ownerEmail === undefined || owners.includes(ownerEmail)),
);
export const deletesOnly = contract("crm.deletesOnly", (stages: readonly Stage[]) =>
  calls(deleteContact).after(contacts, ([id], { result }) =>
    result.some((row) => row.id === id && stages.includes(row.stage)),
  ),
);
export const noUpdateAfterDelete = contract("crm.noUpdateAfterDelete", () =>
  calls(updateContact).notAfter(deleteContact, ([id], { args }) => args[0] === id),
);
