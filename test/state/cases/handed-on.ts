// Objects with methods that a task leaves for other tasks. Where they are no longer followed, their code may not act.
import { guaranteed } from "ts-surety";
import { isBlocked } from "../trusted/directory.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

export class Reminder {
  constructor(readonly to: string) {}
  send(): Promise<unknown> {
    return sendEmail(this.to, "hi");
  }
}

export class Label {
  constructor(readonly to: string) {}
  text(): string {
    return this.to;
  }
}

async function allowed<T extends { to: string }>(all: T[]): Promise<T[]> {
  const kept: T[] = [];
  await Promise.all(
    all.map(async (each) => {
      if (!(await isBlocked(each.to))) kept.push(each);
    }),
  );
  return kept;
}

// expect proved
export const quietMethods = guaranteed([email.none()], async (names: string[]) => {
  for (const label of await allowed(names.map((name) => new Label(name)))) label.text();
});

// expect unsupported
export const methodsThatSend = guaranteed([email.none()], async (names: string[]) => {
  for (const reminder of await allowed(names.map((name) => new Reminder(name)))) await reminder.send();
});

// expect proved
export const quietArguments = guaranteed([email.none()], async (labels: Label[]) => {
  for (const label of await allowed(labels)) label.text();
});

// expect unsupported
export const argumentsThatSend = guaranteed([email.none()], async (reminders: Reminder[]) => {
  for (const reminder of await allowed(reminders)) await reminder.send();
});

// expect unsupported
export const leftInAVariable = guaranteed([email.none()], async (names: string[]) => {
  const reminders = names.map((name) => new Reminder(name));
  let last: Reminder | undefined;
  await Promise.all(
    reminders.map(async (each) => {
      await isBlocked(each.to);
      last = each;
    }),
  );
  await last?.send();
});
