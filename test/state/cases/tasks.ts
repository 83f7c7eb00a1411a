// Tasks that overlap with their caller and with one another.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import { isBlocked } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";
import * as home from "../trusted/home.js";
import * as release from "../trusted/release.js";

const pause = async () => await undefined;

// expect proved
export const elementAddedLater = guaranteed([email.only(["ann", "bob"])], async () => {
  const list = ["bob"];
  const task = (async () => {
    await pause();
    list.push("ann");
  })();
  for (const to of list) await sendEmail(to, "");
  await task;
});

// expect rejected
export const elementNotYetReplaced = guaranteed([email.only(["ann"])], async () => {
  const list = ["eve"];
  const task = (async () => {
    await pause();
    list[0] = "ann";
  })();
  for (const to of list) await sendEmail(to, "");
  await task;
});

// expect rejected
export const listNotYetEmptied = guaranteed([email.none()], async () => {
  const list = ["eve"];
  const task = (async () => {
    await pause();
    list.pop();
  })();
  if (list.length > 0) await sendEmail("eve", "");
  await task;
});

// expect rejected
export const propertyNotYetAdded = guaranteed([email.only(["ann"])], async () => {
  const job: { to?: string } = {};
  const task = (async () => {
    await pause();
    job.to = "ann";
  })();
  await sendEmail(job.to ?? "eve", "");
  await task;
});

// expect rejected
export const parameterNotYetAssigned = guaranteed([email.only(["ann"])], async (to: string) => {
  const task = (async () => {
    await pause();
    to = "ann";
  })();
  await sendEmail(to, "");
  await task;
});

// expect rejected
export const argumentNotYetChanged = guaranteed([email.only(["ann"])], async (job: { to: string }) => {
  const task = (async () => {
    await pause();
    job.to = "ann";
  })();
  await sendEmail(job.to, "");
  await task;
});

// expect rejected
export const entryNotYetReplaced = guaranteed([email.only(["ann"])], async () => {
  const to = new Map([["a", "eve"]]);
  const task = (async () => {
    await pause();
    to.set("a", "ann");
  })();
  await sendEmail(to.get("a") ?? "ann", "");
  await task;
});

// expect rejected
export const ownListNotYetEmptied = guaranteed([email.none()], async () => {
  let seen: string[] = [];
  const task = (async () => {
    const list = ["eve"];
    seen = list;
    await pause();
    list.pop();
  })();
  if (seen.length > 0) await sendEmail("eve", "");
  await task;
});

// expect proved
export const writtenBeforeTheFirstAwait = guaranteed([email.only(["ann"])], async () => {
  const job = { to: "eve", done: false };
  const task = (async () => {
    job.to = "ann";
    await pause();
    job.done = true;
  })();
  await sendEmail(job.to, "");
  await task;
});

// expect proved
export const copyDeployedLater = guaranteed([release.neverProduction()], async (rollout: release.Rollout) => {
  if (rollout.env === "production") return;
  const copy = { ...rollout };
  const task = (async () => {
    await pause();
    await release.deploy(copy);
  })();
  rollout.env = "production";
  await task;
});

// expect rejected
export const changedBeforeItIsDeployed = guaranteed([release.neverProduction()], async (rollout: release.Rollout) => {
  if (rollout.env === "production") return;
  const task = (async () => {
    await pause();
    await release.deploy(rollout);
  })();
  rollout.env = "production";
  await task;
});

// expect rejected
export const readAfterTheCallerWrote = guaranteed([email.only(["ann"])], async () => {
  let to = "ann";
  const task = (async () => {
    await pause();
    await sendEmail(to, "");
  })();
  to = "eve";
  await task;
});

// expect proved
export const checkAndSetTogether = guaranteed([email.only(["ann"])], async () => {
  let to = "eve";
  const send = async () => {
    await pause();
    to = "ann";
    await sendEmail(to, "");
    to = "eve";
  };
  await Promise.all([send(), send()]);
});

// expect rejected
export const checkThenAwait = guaranteed([email.atMost(1)], async () => {
  let sent = false;
  const send = async () => {
    if (sent) return;
    await pause();
    sent = true;
    await sendEmail("ann", "");
  };
  await Promise.all([send(), send()]);
});

// expect rejected
export const nextRoundWrites = guaranteed([email.only(["ann"])], async (names: string[]) => {
  let to = "ann";
  const tasks = [];
  for (const name of names) {
    to = name;
    if (to !== "ann") continue;
    tasks.push(pause().then(() => sendEmail(to, "")));
  }
  await Promise.all(tasks);
});

// expect refuted
export const finallyRunsBeforeItSettles = guaranteed([release.testedFirst()], async () => {
  const test = async () => {
    try {
      return release.runTests("a");
    } finally {
      await release.deploy({ service: "api", sha: "a", env: "staging" });
    }
  };
  await test();
});

// expect rejected
export const loserOfARaceUnlocks = guaranteed([home.lockedOnReturn()], async () => {
  await Promise.race([pause().then(() => home.unlockDoor("front")), pause()]);
  home.lockDoor("front");
});

// expect proved
export const allUnlockThenLock = guaranteed([home.lockedOnReturn()], async () => {
  await Promise.all([pause().then(() => home.unlockDoor("front")), pause()]);
  home.lockDoor("front");
});

// expect rejected
export const dateChangedMeanwhile = guaranteed([email.none()], async (date: Date) => {
  const task = (async () => {
    const before = date.toISOString();
    await pause();
    if (date.toISOString() !== before) await sendEmail("eve", "");
  })();
  date.setTime(0);
  await task;
});

// expect rejected
export const queueSharedByWorkers = guaranteed([email.only(["ann"])], async () => {
  const queue = ["eve"];
  const drain = async () => {
    await pause();
    await pause();
    queue.length = 0;
  };
  const send = async () => {
    await pause();
    for (const to of queue) await sendEmail(to, "");
  };
  await Promise.all([drain(), send()]);
});

// expect rejected
export const innerListNotYetEmptied = guaranteed([email.none()], async () => {
  let seen: string[][] = [];
  const task = (async () => {
    const inner = ["eve"];
    const outer = [inner];
    seen = outer;
    await pause();
    outer.pop();
    inner.pop();
  })();
  if (seen[0]?.length) await sendEmail("eve", "");
  await task;
});

// expect rejected
export const notYetChangedInAnyRound = guaranteed([email.only(["ann"])], async (jobs: { to: string }[]) => {
  for (const job of jobs) {
    const task = pause().then(() => (job.to = "ann"));
    await sendEmail(job.to, "");
    await task;
  }
});

// expect rejected
export const handlerNotYetReplaced = guaranteed([email.none()], async () => {
  const handlers = [() => sendEmail("eve", "")];
  const task = pause().then(() => (handlers.length = 0));
  for (const handler of handlers) await handler();
  await task;
});

// expect proved
export const resultsCollected = guaranteed([email.only(["ann"])], async (names: string[]) => {
  const results: { name: string }[] = [];
  await Promise.all(
    names.map(async (name) => {
      await sendEmail("ann", name);
      results.push({ name });
    }),
  );
  await sendEmail("ann", results.map(({ name }) => name).join());
});

// expect rejected
export const resolvedBeforeItIsChanged = guaranteed([email.only(["ann"])], async () => {
  const fill = async (resolve: (list: string[]) => void) => {
    const list = ["eve"];
    resolve(list);
    await pause();
    await pause();
    await pause();
    list.pop();
  };
  const list = await new Promise<string[]>((resolve) => void fill(resolve));
  if (list.length > 0) await sendEmail("eve", "");
});

// expect rejected
export const filledBeforeItIsSent = guaranteed([email.bulkRecipientsAtMost(0)], async (names: string[]) => {
  const list: string[] = [];
  const task = pause().then(() => email.sendBulk(list, ""));
  for (const name of names) list.push(name);
  await task;
});

// expect rejected
export const assignedOnceDeclared = guaranteed([bank.maxSpend(500)], async () => {
  const raise = isBlocked("bob").then(() => void (amount = 900));
  let amount = 100;
  await raise.catch(() => {});
  await bank.transfer("bob", amount);
});

// expect proved
export const checkedOnceAssigned = guaranteed([bank.maxSpend(500)], async () => {
  const raise = isBlocked("bob").then(() => void (amount = 900));
  let amount = 100;
  await raise.catch(() => {});
  if (amount > 0 && amount <= 500) await bank.transfer("bob", amount);
});

// expect rejected
export const assignedOnceItsGetterIsGone = guaranteed([bank.maxSpend(500)], async () => {
  const order: { amount?: number } = {
    get amount() {
      return 1;
    },
  };
  const raise = isBlocked("bob").then(() => void (order.amount = 900));
  delete order.amount;
  await raise.catch(() => {});
  await bank.transfer("bob", order.amount ?? 0);
});
