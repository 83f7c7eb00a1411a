// A length or an index is never -0, and the sign of a zero that was worked out is not relied on.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

// expect proved
export const lengthIsNotMinusZero = guaranteed([email.none()], async () => {
  if (Object.is(new Array(-0).length, -0)) await sendEmail("bob", "hi");
});

// expect refuted
export const lengthIsZero = guaranteed([email.none()], async () => {
  if (Object.is(new Array(-0).length, 0)) await sendEmail("bob", "hi");
});

// expect refuted
export const assignedLengthIsZero = guaranteed([email.none()], async () => {
  const list = [1];
  list.length = -0;
  if (Object.is(list.length, 0)) await sendEmail("bob", "hi");
});

// expect refuted
export const splicedLengthIsZero = guaranteed([email.none()], async () => {
  if (Object.is([1].splice(0, -0).length, 0)) await sendEmail("bob", "hi");
});

// expect refuted
export const absoluteZeroIsPositive = guaranteed([email.none()], async (low: boolean) => {
  if (0.5 / Math.abs(low ? -0 : 2) > 1) await sendEmail("bob", "hi");
});

// expect refuted
export const bitwiseZeroIsPositive = guaranteed([email.none()], async (low: boolean) => {
  if (0.5 / ((low ? -0 : 2) | 0) > 1) await sendEmail("bob", "hi");
});
