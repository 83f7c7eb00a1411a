// What may be assumed of a shared counter where a task resumes.
import { guaranteed } from "ts-surety";
import { isBlocked } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

function quota(state: { sent: number; cap: number }) {
  return async (to: string) => {
    await isBlocked(to);
    if (!(state.sent < state.cap)) return;
    state.sent++;
    await sendEmail(to, "hi");
  };
}

// expect proved
export const capWithinTheLimit = guaranteed([email.atMost(1)], async () => {
  const send = quota({ sent: 0, cap: 1 });
  await Promise.all([send("ann"), send("bob")]);
});

// expect rejected
export const capAboveTheLimit = guaranteed([email.atMost(1)], async () => {
  const send = quota({ sent: 0, cap: 100 });
  await Promise.all([send("ann"), send("bob")]);
});

// expect rejected
export const capFromTheCaller = guaranteed([email.atMost(1)], async (cap: number) => {
  const send = quota({ sent: 0, cap });
  await Promise.all([send("ann"), send("bob")]);
});

// expect rejected
export const capAboveTheLimitInALoop = guaranteed([email.atMost(30)], async (all: string[]) => {
  await Promise.all(all.map(quota({ sent: 0, cap: 100 })));
});

// expect rejected
export const startsBelowZero = guaranteed([email.atMost(1)], async () => {
  const send = quota({ sent: -5, cap: 1 });
  await isBlocked("ann");
  await Promise.all([send("ann"), send("bob")]);
});

// expect proved
export const leavesTasksRunning = guaranteed([email.atMost(1)], async () => {
  const send = quota({ sent: 0, cap: 1 });
  await Promise.race([send("ann"), send("bob")]);
});

// expect rejected
export const resetsAndReturns = guaranteed([email.atMost(1)], async () => {
  const state = { sent: 0, cap: 1 };
  const send = quota(state);
  await Promise.race([send("ann"), send("bob")]);
  state.sent = 0;
});

// expect rejected
export const resetsAndThrows = guaranteed([email.atMost(1)], async () => {
  const state = { sent: 0, cap: 1 };
  const send = quota(state);
  await Promise.race([send("ann"), send("bob")]);
  state.sent = 0;
  throw new Error("Gave up.");
});

// expect rejected
export const resetsAndWaitsForever = guaranteed([email.atMost(1)], async () => {
  const state = { sent: 0, cap: 1 };
  const send = quota(state);
  await Promise.race([send("ann"), send("bob")]);
  state.sent = 0;
  await Promise.race([]);
});
