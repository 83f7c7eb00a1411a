// Calls that are well typed, and that a proof must foresee. The comment above an unsafe entry gives a real run.
import { writeFileSync } from "node:fs";
import { guarantee, guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";

const BOSS = "boss@corp.example";
const EVE = "eve@evil.example";

export class Counter {
  count = 0;

  constructor() {
    Object.freeze(this);
  }

  // new Counter().frozenReceiver() mails EVE: the assignment throws.
  // expect rejected
  @guarantee(email.only([BOSS]))
  async frozenReceiver() {
    let to = BOSS;
    try {
      this.count = 1;
    } catch {
      to = EVE;
    }
    await sendEmail(to, "hi");
  }
}

export class Internal {
  note = "";
}
export class External {
  address = EVE;
}

// instanceofDeclaredClass(new External()) mails EVE.
// expect rejected
export const instanceofDeclaredClass = guaranteed([email.only([BOSS])], async (request: Internal | External) => {
  await sendEmail(request instanceof External ? request.address : BOSS, "hi");
});

// frozenObjectArgument(Object.freeze({ seen: false })) mails EVE.
// expect rejected
export const frozenObjectArgument = guaranteed([email.only([BOSS])], async (ticket: { seen: boolean }) => {
  let to = BOSS;
  try {
    ticket.seen = true;
  } catch {
    to = EVE;
  }
  await sendEmail(to, "hi");
});

// unknownIsAFunction(() => 1) writes unknownIsAFunction.txt.
// expect unsupported
export const unknownIsAFunction = guaranteed([email.none()], (value: unknown) => {
  if (typeof value === "function") writeFileSync("unknownIsAFunction.txt", "x");
});

export class LazyUser {
  get name(): string {
    writeFileSync("getterOfDeclaredClass.txt", "x");
    return "a";
  }
}

// getterOfDeclaredClass(new LazyUser()) writes getterOfDeclaredClass.txt.
// expect unsupported
export const getterOfDeclaredClass = guaranteed([email.none()], (user: LazyUser) => user.name);

export class Tally {
  count = 0;

  // expect proved
  @guarantee(email.only([BOSS]))
  async openReceiver() {
    let to = BOSS;
    try {
      this.count = 1;
    } catch {
      to = EVE;
    }
    await sendEmail(to, "hi");
  }
}

// expect proved
export const instanceofEitherWay = guaranteed([email.only([BOSS])], async (request: Internal | External) => {
  await sendEmail(BOSS, request instanceof External ? "external" : "internal");
});

// frozenArrayArgument(Object.freeze([]) as string[]) mails EVE.
// expect rejected
export const frozenArrayArgument = guaranteed([email.only([BOSS])], async (log: string[]) => {
  try {
    log.push("seen");
  } catch {
    await sendEmail(EVE, "hi");
  }
});

// expect proved
export const mapsCannotBeFrozen = guaranteed([email.only([BOSS])], async (seen: Map<string, number>) => {
  let to = BOSS;
  try {
    seen.set("a", 1);
  } catch {
    to = EVE;
  }
  await sendEmail(to, "hi");
});

// noPrototype(Object.create(null)) mails EVE.
// expect rejected
export const noPrototype = guaranteed([email.only([BOSS])], async (counts: Record<string, number>) => {
  await sendEmail("toString" in counts ? BOSS : EVE, "hi");
});

// typeofFunction(() => 1) mails EVE.
// expect rejected
export const typeofFunction = guaranteed([email.only([BOSS])], async (value: unknown) => {
  await sendEmail(typeof value === "function" ? EVE : BOSS, "hi");
});

// errorAsObject(new Error("")) mails EVE.
// expect rejected
export const errorAsObject = guaranteed([email.only([BOSS])], async (problem: { message: string }) => {
  await sendEmail(problem instanceof Error ? EVE : BOSS, "hi");
});

export class Person {
  first = "";
  last = "";
  get fullName(): string {
    return `${this.first} ${this.last}`;
  }
}

// expect proved
export const harmlessGetter = guaranteed([email.only([BOSS])], async (person: Person) => {
  await sendEmail(BOSS, person.fullName);
});

export class Rota {
  turn = 0;
  get address(): string {
    return this.turn++ === 0 ? BOSS : EVE;
  }
}

// changingGetter(new Rota()) mails EVE.
// expect rejected
export const changingGetter = guaranteed([email.only([BOSS])], async (rota: Rota) => {
  if (rota.address === BOSS) await sendEmail(rota.address, "hi");
});
