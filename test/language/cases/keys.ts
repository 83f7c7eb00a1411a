// What a Set of primitives can have, and keys that come once each.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const TEAM = ["a@corp.example", "b@corp.example"];

// expect proved
export const aSetOfStringsHasNoObject = guaranteed([email.none()], async (given: { name: string }) => {
  if (new Set<unknown>(TEAM).has(given)) await sendEmail(given.name, "hi");
});

// expect refuted
export const aSetMayHaveAnObject = guaranteed([email.none()], async (given: { name: string }) => {
  if (new Set<unknown>([...TEAM, given]).has(given)) await sendEmail(given.name, "hi");
});

// expect proved
export const eachKeyComesOnce = guaranteed([email.atMost(2)], async (owed: Record<string, number>) => {
  for (const to of Object.keys(owed)) if (TEAM.includes(to)) await sendEmail(to, "reminder");
});

// expect refuted
export const aValueMayComeAgain = guaranteed([email.atMost(2)], async (owners: Record<string, string>) => {
  for (const to of Object.values(owners)) if (TEAM.includes(to)) await sendEmail(to, "reminder");
});
