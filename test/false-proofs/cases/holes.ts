// An array from outside may have holes, which `every` skips and `for...of` does not.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";

// expect proved
export const skipped = guaranteed([bank.eachAtMost(500)], async (amounts: (number | undefined)[]) => {
  for (const each of amounts) if (each !== undefined && each >= 0 && each <= 500) await bank.withdraw("main", each);
});

// expect proved
export const dense = guaranteed([bank.eachAtMost(500)], async (amounts: number[]) => {
  if (!amounts.every((each) => each >= 0 && each <= 500)) return;
  for (const each of amounts) await bank.withdraw("main", each ?? 900);
});

// expect rejected
export const optional = guaranteed([bank.eachAtMost(500)], async (amounts: (number | undefined)[]) => {
  if (!amounts.every((each) => each !== undefined && each >= 0 && each <= 500)) return;
  for (const each of amounts) await bank.withdraw("main", each ?? 900);
});

// expect rejected
export const tuple = guaranteed([email.none()], async (pair: [number, number?]) => {
  if (pair.length === 2 && !(1 in pair)) await email.sendEmail("eve", "");
});

// expect rejected
export const untyped = guaranteed([email.none()], async (list: unknown) => {
  if (Array.isArray(list) && list.length === 1 && list[0] === undefined && list.indexOf(undefined) < 0)
    await email.sendEmail("eve", "");
});

let slots: number[] = [];
export const resize = (size: number) => (slots = new Array<number>(size));

// expect rejected
export const kept = guaranteed([email.none()], async () => {
  const list = slots;
  if (list.length === 1 && list[0] === undefined && !(0 in list)) await email.sendEmail("eve", "");
});
