// Objects with methods that a task leaves for other tasks. Where they are no longer followed, their code may not act.
import { guarantee, guaranteed } from "ts-surety";
import { isBlocked } from "../trusted/directory.js";
import * as bank from "../trusted/bank.js";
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

interface Row {
  to: string;
  check?: Promise<unknown>;
}

// expect rejected
export const promiseAddedOnceShared = guaranteed([email.none()], async (names: string[]) => {
  const rows: Row[] = [];
  await Promise.all(
    names.map(async (to) => {
      await isBlocked(to);
      const row: Row = { to };
      rows.push(row);
      row.check = isBlocked(to);
      await row.check.catch(() => {});
    }),
  );
  for (const { check, to } of rows) {
    try {
      await check;
    } catch {
      await sendEmail(to, "hi");
    }
  }
});

let spent = 0;
const isSmall = (amount: unknown): boolean => typeof amount === "number" && amount >= 0 && amount <= 100;

export class Metered {
  to = "";
  get fee(): number {
    return (spent += 500);
  }
}

// expect proved
export const checkedAfterTheGetter = guaranteed([bank.maxSpend(100)], async (all: Metered[]) => {
  void (await allowed(all))[0]?.fee;
  if (isSmall(spent)) await bank.transfer("a", spent);
});

// expect rejected
export const checkedBeforeTheGetter = guaranteed([bank.maxSpend(100)], async (all: Metered[]) => {
  const [first] = await allowed(all);
  if (!first || !isSmall(spent)) return;
  void first.fee;
  await bank.transfer("a", spent);
});

// expect rejected
export const checkedBeforeACopy = guaranteed([bank.maxSpend(100)], async (names: string[]) => {
  let total = 0;
  const rows: { fee: number }[] = [];
  for (const _name of names)
    rows.push({
      get fee() {
        return (total += 500);
      },
    });
  const row = rows[0];
  if (!row || !isSmall(total)) return;
  structuredClone(row);
  await bank.transfer("a", total);
});

type Send = () => Promise<unknown>;
const wrapped = (send: Send): Send => [1, 2, 3, 4, 5, 6, 7, 8].reduce<Send>((next) => async () => next(), send);

async function deliver(send: Send, tries: number): Promise<void> {
  await send();
  if (tries > 0) await deliver(async () => {}, tries - 1);
}

// expect proved
export const recursesOnAQuietFunction = guaranteed([email.none()], (tries: number) =>
  deliver(
    wrapped(async () => {}),
    tries,
  ),
);

// expect unsupported
export const recursesOnOneThatSends = guaranteed([email.none()], (tries: number) =>
  deliver(
    wrapped(() => sendEmail("a", "hi")),
    tries,
  ),
);

export class Retry extends Error {
  again(): Promise<unknown> {
    return sendEmail("a", "hi");
  }
}

export class Checker {
  async check(): Promise<void> {
    await isBlocked("a").catch((error) => error instanceof Retry && error.again());
  }
}

export class Signup {
  constructor(private readonly checker: Checker) {}

  // expect unsupported
  @guarantee(email.none())
  async methodOfAnErrorInAService(): Promise<void> {
    await this.checker.check();
  }
}
