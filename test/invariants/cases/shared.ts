// Limits that overlapping tasks keep through a shared variable, and lists that a loop rebuilds.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import { isBlocked, staff, users } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const BOB = "bob@example.com";

// expect proved
export const quotaTakenAfterAnAwait = guaranteed([email.atMost(3)], async () => {
  let sent = 0;
  await Promise.all(
    (await users()).map(async (user) => {
      if (await isBlocked(user.email)) return;
      if (sent++ < 3) await sendEmail(user.email, "hi");
    }),
  );
});

// expect rejected
export const quotaCheckedBeforeTheAwait = guaranteed([email.atMost(3)], async () => {
  let sent = 0;
  await Promise.all(
    (await users()).map(async (user) => {
      if (sent >= 3 || (await isBlocked(user.email))) return;
      sent++;
      await sendEmail(user.email, "hi");
    }),
  );
});

// expect rejected
export const quotaIsGivenBack = guaranteed([email.atMost(1)], async () => {
  let sent = 0;
  const send = async () => {
    await isBlocked(BOB);
    if (sent >= 1) return;
    sent++;
    await sendEmail(BOB, "hi");
    sent--;
  };
  await Promise.all([send(), send()]);
});

// expect proved
export const pagesAreConcatenated = guaranteed([email.onlyDomain("corp.example")], async (pages: number) => {
  let all = await staff();
  for (let i = 1; i < pages; i++) all = all.concat(await staff());
  for (const user of all) await sendEmail(user.email, "hi");
});

// expect refuted
export const otherRowsAreConcatenated = guaranteed([email.onlyDomain("corp.example")], async (pages: number) => {
  let all = await staff();
  for (let i = 1; i < pages; i++) all = [...all, ...(await users())];
  for (const user of all) await sendEmail(user.email, "hi");
});

// expect proved
export const stopsWhenTheListIsFull = guaranteed([email.atMost(3)], async () => {
  const done: string[] = [];
  for (const user of await users()) {
    await sendEmail(user.email, "hi");
    if (done.push(user.email) >= 3) break;
  }
});

// expect refuted
export const stopsOneTooLate = guaranteed([email.atMost(3)], async () => {
  const done: string[] = [];
  for (const user of await users()) {
    await sendEmail(user.email, "hi");
    if (done.push(user.email) > 3) break;
  }
});

async function payInParts(left: number): Promise<void> {
  await bank.withdraw("card", 10);
  if ((await isBlocked(BOB)) && left > 1) await payInParts(left - 1);
}

// expect proved
export const depthIsDecidedAfterAnUnknown = guaranteed([bank.maxSpend(50)], () => payInParts(5));

// expect refuted
export const depthIsOneTooMany = guaranteed([bank.maxSpend(50)], () => payInParts(6));

// expect proved
export const joinedPartsAreKnown = guaranteed([email.bodyAtMost(12)], async (name: string) => {
  await sendEmail(BOB, ["Hi", name.slice(0, 5), "bye"].join(" "));
});

// expect refuted
export const separatorsCountToo = guaranteed([email.bodyAtMost(11)], async (name: string) => {
  await sendEmail(BOB, ["Hi", name.slice(0, 5), "bye"].join(" "));
});

// expect rejected
export const fieldThatTheTaskNeverReads = guaranteed([email.atMost(1)], async () => {
  const state = { sent: 0, cap: 1 };
  const task = (async () => {
    await undefined;
    if (state.sent >= 1) return;
    state.sent++;
    await email.sendEmail("ann", "x");
  })();
  if (state.sent > 0) return task;
  state.cap = 0;
  await task;
  state.sent = state.cap = 1;
  await email.sendEmail("bob", "x");
});

// expect proved
export const fieldThatBothCheck = guaranteed([email.atMost(1)], async () => {
  const state = { sent: 0, cap: 1 };
  const task = (async () => {
    await undefined;
    if (state.sent >= 1) return;
    state.sent++;
    await email.sendEmail("ann", "x");
  })();
  state.cap = 0;
  await task;
  if (state.sent >= 1) return;
  state.sent++;
  await email.sendEmail("bob", "x");
});
