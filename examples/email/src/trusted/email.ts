// The trusted layer: the only code that can send mail. Here a message goes to standard output.
import { calls, contract, effect } from "ts-surety";

export const send = effect("email.send", async (to: string, subject: string): Promise<void> => {
  console.log(`to ${to}: ${subject}`);
});

export const onlyDomain = contract(
  "email.onlyDomain",
  (domain: string) => calls(send).every((to) => /^[a-z0-9.]+@[a-z0-9.-]+$/.test(to) && to.endsWith(`@${domain}`)),
  { says: (domain) => `Emails only single addresses at ${domain}` },
);

export const atMost = contract("email.atMost", (limit: number) => calls(send).count().atMost(limit), {
  says: (limit) => `Sends at most ${limit} emails`,
});
