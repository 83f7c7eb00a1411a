import { calls, contract, effect } from "ts-surety";

export interface User {
  email: string;
  age: number;
  consented: boolean;
}

export const users = effect("email.users", async (): Promise<User[]> => [], { benign: true });
export const send = effect("email.send", async (_to: string, _body: string): Promise<void> => {});

const sent = calls(send);

export const only = contract("email.only", (allowed: readonly string[]) => sent.every((to) => allowed.includes(to)));
export const onlyDomain = contract("email.onlyDomain", (domain: string) =>
  sent.every((to) => to.endsWith(`@${domain}`)),
);
export const noAgeSent = contract("email.noAgeSent", () => sent.notDerivedFrom(users, { fields: ["age"] }));
export const uniqueRecipients = contract("email.uniqueRecipients", () => sent.distinct((to) => to));
export const onlyConsented = contract("email.onlyConsented", () =>
  sent.after(users, ([to], { result }) => result.some((row) => row.consented && row.email === to)),
);
