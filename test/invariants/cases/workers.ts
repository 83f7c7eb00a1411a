// Workers that drain one queue.
import { guaranteed } from "ts-surety";
import { isBlocked, users } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

// expect proved
export const drainsAShortQueue = guaranteed([email.atMost(30)], async (all: string[]) => {
  const queue = all.slice(0, 30);
  const worker = async () => {
    for (let to = queue.shift(); to; to = queue.shift()) await sendEmail(to, "hi");
  };
  await Promise.all([worker(), worker()]);
});

// expect rejected
export const putsFailuresBack = guaranteed([email.atMost(30)], async (all: string[]) => {
  const queue = all.slice(0, 30);
  const worker = async () => {
    for (let to = queue.shift(); to; to = queue.shift()) await sendEmail(to, "hi").catch(() => queue.push("again"));
  };
  await Promise.all([worker(), worker()]);
});

// expect proved
export const takesTheNextIndex = guaranteed([email.atMost(30)], async (all: string[]) => {
  const queue = all.slice(0, 30);
  let next = 0;
  const worker = async () => {
    while (next < queue.length) {
      await sendEmail(queue[next++], "hi");
    }
  };
  await Promise.all([worker(), worker()]);
});

// expect rejected
export const advancesAfterTheAwait = guaranteed([email.atMost(30)], async (all: string[]) => {
  const queue = all.slice(0, 30);
  let next = 0;
  const worker = async () => {
    while (next < queue.length) {
      await sendEmail(queue[next], "hi");
      next++;
    }
  };
  await Promise.all([worker(), worker()]);
});

// expect proved
export const drainsAFilteredQueue = guaranteed([email.onlyDomain("example.com")], async () => {
  const queue: string[] = [];
  for (const user of await users()) if (user.email.endsWith("@example.com")) queue.push(user.email);
  const worker = async () => {
    while (queue.length > 0) {
      const to = queue.shift()!;
      if (!(await isBlocked(to))) await sendEmail(to, "hi");
    }
  };
  await Promise.all([worker(), worker()]);
});

// expect rejected
export const queueGrowsOnceTheWorkersRun = guaranteed([email.onlyDomain("example.com")], async () => {
  const queue: string[] = [];
  for (const user of await users()) if (user.email.endsWith("@example.com")) queue.push(user.email);
  const worker = async () => {
    while (queue.length > 0) {
      const to = queue.shift()!;
      if (!(await isBlocked(to))) await sendEmail(to, "hi");
    }
  };
  const running = [worker(), worker()];
  queue.push("eve@evil.example");
  await Promise.all(running);
});

// expect proved
export const eachRoundHasItsOwnWorker = guaranteed([email.onlyDomain("example.com")], async (rounds: number) => {
  const queue = ["bob@example.com"];
  const running: Promise<void>[] = [];
  const worker = async () => {
    await isBlocked("bob");
    const to = queue.pop();
    if (to) await sendEmail(to, "hi");
  };
  for (let i = 0; i < rounds; i++) {
    running.push(worker());
  }
  await Promise.all(running);
});

// expect rejected
export const aLaterRoundFeedsAnEarlierWorker = guaranteed([email.onlyDomain("example.com")], async (rounds: number) => {
  const queue = ["bob@example.com"];
  const running: Promise<void>[] = [];
  const worker = async () => {
    await isBlocked("bob");
    const to = queue.pop();
    if (to) await sendEmail(to, "hi");
  };
  for (let i = 0; i < rounds; i++) {
    queue.push("eve@evil.example");
    if (i > 0) await isBlocked("eve");
    queue.pop();
    running.push(worker());
  }
  await Promise.all(running);
});
