// A race is refuted by a run on the event loop. Each `unknown` case is safe only by the order that JavaScript keeps.
import { setTimeout as sleep } from "node:timers/promises";
import { guaranteed } from "ts-surety";
import { isBlocked } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const BOB = "bob@example.com";

// expect unknown
export const aChainOfPromisesIsALock = guaranteed([email.atMost(1)], async () => {
  let isSent = false;
  const send = async () => {
    if (isSent) return;
    await sendEmail(BOB, "hi");
    isSent = true;
  };
  const first = send();
  await Promise.all([first, first.then(send)]);
});

// expect refuted
export const aLockIsReleasedOnFailure = guaranteed([email.atMost(1)], async () => {
  let isSent = false;
  const send = async () => {
    if (isSent) return;
    await sendEmail(BOB, "hi");
    isSent = true;
  };
  const first = send();
  await Promise.allSettled([first, first.finally(send)]);
});

// expect refuted
export const aLaterCallSettlesFirst = guaranteed([email.only([BOB])], async () => {
  let to = "";
  const choose = async (address: string) => {
    await isBlocked(address);
    to = address;
  };
  await Promise.all([choose("eve@example.com"), choose(BOB)]);
  await sendEmail(to, "hi");
});

// expect unknown
export const timersFireInOrder = guaranteed([email.only([BOB])], async () => {
  let to = "";
  const early = new Promise((resolve) => setTimeout(resolve, 10)).then(() => (to = "eve@example.com"));
  await Promise.all([sleep(5000).then(() => (to = BOB)), early]);
  await sendEmail(to, "hi");
});

// expect refuted
export const theLongerTimerWins = guaranteed([email.only([BOB])], async () => {
  let to = "";
  const late = new Promise((resolve) => setTimeout(resolve, 5000)).then(() => (to = "eve@example.com"));
  await Promise.all([late, sleep(10).then(() => (to = BOB))]);
  await sendEmail(to, "hi");
});

// expect unknown
export const returningAPromiseTakesThreeTurns = guaranteed([email.only(["abcd"])], async () => {
  let order = "";
  const note = (letter: string) => () => void (order += letter);
  const adopted = (async () => Promise.resolve())().then(note("c"));
  await Promise.all([adopted, Promise.resolve().then(note("a")).then(note("b")).then().then(note("d"))]);
  await sendEmail(order, "hi");
});

// expect refuted
export const returningAValueTakesOne = guaranteed([email.only(["abcd"])], async () => {
  let order = "";
  const note = (letter: string) => () => void (order += letter);
  const plain = (async () => {})().then(note("c"));
  await Promise.all([plain, Promise.resolve().then(note("a")).then(note("b")).then().then(note("d"))]);
  await sendEmail(order, "hi");
});

// expect refuted
export const aSumIsReadBeforeItsAwait = guaranteed([email.atMost(2)], async () => {
  let sent = 0;
  const send = async () => void (sent += await sendEmail(BOB, "hi").then(() => 1));
  await Promise.all([send(), send()]);
  if (sent < 2) await sendEmail(BOB, "again");
});

// expect unknown
export const aSumIsReadAfterItsAwait = guaranteed([email.atMost(2)], async () => {
  let sent = 0;
  const send = async () => void (sent = (await sendEmail(BOB, "hi").then(() => 1)) + sent);
  await Promise.all([send(), send()]);
  if (sent < 2) await sendEmail(BOB, "again");
});
