import pLimit from "p-limit";
import pMap, { pMapSkip } from "p-map";
import pRetry, { AbortError } from "p-retry";
import { guarantee, guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as directory from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import * as release from "../trusted/release.js";

const limit = pLimit(3);

// expect proved
export const limited = guaranteed([email.onlyConsented(), email.atMost(100)], async (text: string) => {
  const readers = (await directory.users()).filter((user) => user.consented);
  await Promise.all(readers.map((user) => limit(() => email.sendEmail(user.email, text))));
  console.log(limit.activeCount);
});

// expect refuted
export const limitedIsNotFewer = guaranteed([email.atMost(3)], async (text: string) => {
  await limit.map(await directory.users(), (user) => email.sendEmail(user.email, text));
});

// expect unsupported
export const notAwaited = guaranteed([email.atMost(1)], (text: string) => {
  void limit(() => email.sendEmail("ops@corp.example", text));
});

export class Payer {
  private readonly limit = pLimit(2);

  // expect proved
  @guarantee(bank.paysInvoices())
  async payAll() {
    await this.limit.map(await bank.invoices(), ({ payee, amount }) => bank.transfer(payee, amount));
  }
}

// expect proved
export const mapped = guaranteed([email.onlyConsented(), email.atMost(100)], async (text: string) => {
  const send = (user: directory.User) => (user.consented ? email.sendEmail(user.email, text) : pMapSkip);
  return (await pMap(await directory.users(), send, { concurrency: 4, stopOnError: false })).length;
});

// expect proved
export const mappedResults = guaranteed([bank.maxSpend(30)], async (payee: string) => {
  for (const amount of await pMap([1, 2], async (count) => count * 10)) await bank.transfer(payee, amount);
});

// expect refuted
export const mappedToAll = guaranteed([email.onlyConsented()], async (text: string) => {
  await pMap(await directory.users(), (user) => email.sendEmail(user.email, text), { concurrency: 4 });
});

// expect unsupported
export const growingQueue = guaranteed([email.atMost(1)], async () => {
  const queue = ["a@corp.example"];
  const send = async (address: string) => {
    queue.push(address);
    await email.sendEmail(address, "again");
  };
  await pMap(queue, send, { concurrency: 1 });
});

// expect proved
export const retried = guaranteed([email.atMost(3)], async (text: string) => {
  await pRetry(() => email.sendEmail("ops@corp.example", text), {
    retries: 2,
    onFailedAttempt: ({ attemptNumber, error }) => console.warn(attemptNumber, error.message),
  });
});

// expect proved
export const retriedByDefault = guaranteed([email.atMost(11)], async (text: string) => {
  await pRetry(() => email.sendEmail("ops@corp.example", text));
});

// expect refuted
export const retriedOnceMore = guaranteed([email.atMost(2)], async (text: string) => {
  await pRetry(() => email.sendEmail("ops@corp.example", text), { retries: 2 });
});

// expect refuted
export const retriedForFree = guaranteed([email.atMost(2)], async (text: string) => {
  await pRetry(() => email.sendEmail("ops@corp.example", text), { retries: 1, shouldConsumeRetry: () => false });
});

// expect proved
export const aborted = guaranteed([release.testedFirst()], async (service: string, sha: string) => {
  await pRetry(async () => {
    if (!(await release.runTests(sha))) throw new AbortError("the tests failed");
    await release.deploy({ service, sha, env: "staging" });
  });
});
