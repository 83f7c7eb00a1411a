// Tasks that reserve from shared numbers, await, and then call, settle or release.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import { isBlocked, users } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const BOB = "bob@example.com";

// expect proved
export const reservesAwaitsAndCalls = guaranteed([email.atMost(1)], async () => {
  let sent = 0;
  const send = async () => {
    if (sent >= 1) return;
    sent++;
    if (await isBlocked(BOB).catch(() => true)) sent--;
    else await sendEmail(BOB, "hi");
  };
  await Promise.all([send(), send()]);
});

// expect refuted
export const checksAwaitsAndReserves = guaranteed([email.atMost(1)], async () => {
  let sent = 0;
  const send = async () => {
    if (sent >= 1 || (await isBlocked(BOB))) return;
    sent++;
    await isBlocked(BOB);
    await sendEmail(BOB, "hi");
  };
  await Promise.all([send(), send()]);
});

// expect refuted
export const releasesTwice = guaranteed([email.atMost(1)], async () => {
  let sent = 0;
  const send = async (isWanted: boolean) => {
    if (sent >= 1) return;
    sent++;
    await undefined;
    if (isWanted) await sendEmail(BOB, "hi");
    else sent -= 2;
  };
  await Promise.all([send(false), send(false)]);
  await Promise.all([send(true), send(true)]);
});

// expect refuted
export const aTaskAndItsCallerUseOneReservation = guaranteed([email.atMost(1)], async () => {
  let sent = 0;
  const later = async () => {
    await isBlocked(BOB);
    await sendEmail(BOB, "hi");
  };
  const send = async () => {
    await undefined;
    if (sent >= 1) return;
    sent++;
    await Promise.all([later(), sendEmail(BOB, "hi")]);
  };
  await Promise.all([send(), send()]);
});

// expect refuted
export const retriesOnOneReservation = guaranteed([email.atMost(1)], async (tries: number) => {
  let sent = 0;
  const send = async () => {
    await undefined;
    if (sent >= 1) return;
    sent++;
    for (let i = 0; i < tries; i++) await sendEmail(BOB, "hi");
  };
  await Promise.all([send(), send()]);
});

// expect refuted
export const settlesWithoutReserving = guaranteed([bank.maxSpend(1000)], async () => {
  let spent = 0,
    reserved = 0;
  const pay = async (amount: number) => {
    if (spent + reserved + amount > 1000) return;
    await bank.transfer(BOB, amount);
    reserved -= amount;
    spent += amount;
  };
  await Promise.all([pay(600), pay(600)]);
});

/** Reserves `amount`, and pays 600 if it is that. */
function payer(): (amount: number) => Promise<void> {
  let reserved = 0;
  return async (amount) => {
    if (reserved + amount > 1000) return;
    reserved += amount;
    await undefined;
    if (amount === 600) await bank.transfer(BOB, amount);
    else reserved -= amount;
  };
}

// expect proved
export const reservesWholeAmounts = guaranteed([bank.maxSpend(1000)], async () => {
  const pay = payer();
  await Promise.all([pay(300), pay(600), pay(600)]);
});

// expect refuted
export const reservesNaN = guaranteed([bank.maxSpend(1000)], async () => {
  const pay = payer();
  await Promise.all([pay(NaN), pay(600), pay(600)]);
});

// expect refuted
export const reservesANegativeAmount = guaranteed([bank.maxSpend(1000)], async () => {
  const pay = payer();
  await Promise.all([pay(-300), pay(600), pay(600)]);
});

// expect refuted
export const aLargeAmountRoundsOffTheReservation = guaranteed([email.atMost(1)], async () => {
  let reserved = 0;
  const send = async () => {
    if (reserved >= 1) return;
    reserved += 1;
    await undefined;
    reserved += 2 ** 60;
    reserved -= 2 ** 60;
    await sendEmail(BOB, "hi");
  };
  await Promise.all([send(), send()]);
  await send();
});

// expect unsupported
export const theReservationOutlivesTheRun = guaranteed([email.atMost(1)], async () => {
  let sent = 0;
  const send = async () => {
    if (sent >= 1) return;
    sent++;
    if (await isBlocked(BOB)) sent--;
    else await sendEmail(BOB, "hi");
  };
  void send();
  await send();
});

let sentByAnyRun = 0;

// expect unknown
export const anotherRunResetsTheCounter = guaranteed([email.atMost(1)], async () => {
  sentByAnyRun = 0;
  const send = async () => {
    await isBlocked(BOB);
    if (sentByAnyRun >= 1) return;
    sentByAnyRun++;
    if (await isBlocked(BOB)) sentByAnyRun--;
    else await sendEmail(BOB, "hi");
  };
  await Promise.all([send(), send()]);
});

// expect proved
export const workersAwaitAfterTaking = guaranteed([email.atMost(30)], async () => {
  const queue = (await users()).map((user) => user.email).slice(0, 30);
  const worker = async () => {
    for (let to = queue.pop(); to; to = queue.pop()) if (!(await isBlocked(to))) await sendEmail(to, "hi");
  };
  await Promise.all([worker(), worker()]);
});

// expect refuted
export const workersTakeAfterAwaiting = guaranteed([email.atMost(1)], async (all: string[]) => {
  const queue = all.slice(0, 1);
  const worker = async () => {
    while (queue.length > 0) {
      await isBlocked(BOB);
      queue.pop();
      await sendEmail(BOB, "hi");
    }
  };
  await Promise.all([worker(), worker()]);
});

// expect rejected
export const resetByAnEarlyTask = guaranteed([email.atMost(100)], async (start: unknown, all: string[]) => {
  let sent = start as number;
  const reset = isBlocked(BOB).then(() => void (sent = 0));
  sent = 0;
  const send = async (to: string) => {
    if (sent >= 100) return;
    sent++;
    await sendEmail(to, "hi");
  };
  await Promise.all([reset, ...all.map(send)]);
  await send(BOB);
});

// expect proved
export const afterUnrelatedTasks = guaranteed([email.atMost(100)], async (all: string[]) => {
  await Promise.all([isBlocked(BOB).catch(() => false), users()]);
  const quota = { sent: 0 };
  const send = async (to: string) => {
    if (quota.sent >= 100) return;
    quota.sent++;
    await sendEmail(to, "hi");
  };
  await Promise.all(all.map(send));
});
