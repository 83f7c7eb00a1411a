// An initialiser sees only what has been set by the time that it runs.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";
import copied from "./support/copy.js";

const BOSS = "boss@corp.example";
const EVE = "eve@evil.example";

class Recipients {
  static first = Recipients.pick();
  static preferred = BOSS;
  static second = Recipients.pick();
  static pick(): string {
    return Recipients.preferred ?? EVE;
  }
}

// expect unsupported
export const staticFieldOrder = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(Recipients.first, "hi");
});

// expect proved
export const staticFieldInOrder = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(Recipients.second, "hi");
});

function configured(): string {
  try {
    return OWNER;
  } catch {
    return EVE;
  }
}
const chosenEarly = configured();
const lazily = { to: (): string => OWNER };
const sender = (to: string) => () => sendEmail(to, "hi");

// expect unsupported
export const entryMadeTooEarly = guaranteed([email.only([BOSS])], sender(configured()));

// expect proved
export const laterConstantInARun = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(lazily.to(), "hi");
});

const OWNER = BOSS;
const chosenLate = configured();

// expect unsupported
export const constantOrder = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(chosenEarly, "hi");
});

// expect proved
export const constantInOrder = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(chosenLate, "hi");
});

function level(): Level | undefined {
  return Level?.High;
}
const levelEarly = level();
enum Level {
  High = 1,
}

// expect unsupported
export const enumOrder = guaranteed([email.only([BOSS])], async () => {
  await sendEmail(levelEarly ? BOSS : EVE, "hi");
});

const COPIED: string = copied;

// expect proved
export const defaultExportOfAVariable = guaranteed([email.only([BOSS])], () => sendEmail(COPIED, ""));
