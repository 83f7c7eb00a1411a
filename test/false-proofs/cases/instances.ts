// An argument that is more than its type shows: an instance of a class, an error, or an object that the run knows.
// Each unsafe entry pays too much when it is given such an object.
import { guarantee, guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const isSmall = (amount: number): boolean => amount >= 0 && amount <= 100;
const overpayIf = async (isSo: boolean): Promise<void> => void (isSo && (await bank.transfer("a", 500)));

export class Account {
  balance = 0;
  visits = 0;
  #pin = 0;

  // expect proved
  @guarantee(bank.maxSpend(100))
  async ownPrivateField(): Promise<void> {
    this.#pin++;
    await bank.transfer("a", 100);
  }

  // expect unsupported
  @guarantee(bank.maxSpend(100))
  async othersPrivateField(other: Account): Promise<void> {
    other.#pin++;
    await bank.transfer("a", 500);
  }

  // expect rejected
  @guarantee(bank.maxSpend(100))
  async hasAPrivateField(other: { balance: number }): Promise<void> {
    await overpayIf(#pin in other);
  }

  // expect proved
  @guarantee(bank.maxSpend(100))
  async writesAnotherField(other: { balance: number }): Promise<void> {
    if (!isSmall(other.balance)) return;
    this.visits++;
    await bank.transfer("a", other.balance);
  }

  // expect rejected
  @guarantee(bank.maxSpend(100))
  async mayBeGivenItself(other: { balance: number }): Promise<void> {
    if (!isSmall(other.balance)) return;
    this.balance += 500;
    await bank.transfer("a", other.balance);
  }
}

const DEFAULTS = { retries: 1 };
export const defaults = (): { retries: number } => DEFAULTS;

// expect proved
export const isNoNewObject = guaranteed([bank.maxSpend(100)], (options: { retries: number }) => {
  const made = { retries: 1 };
  return overpayIf(options === made);
});

// expect rejected
export const mayBeAConstant = guaranteed([bank.maxSpend(100)], (options: { retries: number }) =>
  overpayIf(options === DEFAULTS),
);

class Parcel {
  grams = 1;
}

// expect rejected
export const mayBeOfAClass = guaranteed([bank.maxSpend(100)], (parcel: Record<string, number>) =>
  overpayIf((parcel.constructor as unknown) === Parcel),
);

// expect proved
export const keepsItsClass = guaranteed([bank.maxSpend(100)], (parcel: Parcel) =>
  overpayIf(parcel instanceof Parcel && !(parcel instanceof Parcel)),
);

// expect rejected
export const aCopyLosesItsClass = guaranteed([bank.maxSpend(100)], (parcel: Parcel) =>
  overpayIf(parcel instanceof Parcel && !(structuredClone(parcel) instanceof Parcel)),
);

class Declined extends Error {
  refund = 5;
}

// expect proved
export const spreadsAnErrorsField = guaranteed([bank.maxSpend(100)], (error: Declined) =>
  overpayIf({ ...error }.refund === undefined),
);

// expect proved
export const spreadsADeployment = guaranteed([bank.maxSpend(100)], (target: { name: string; stack: string }) =>
  overpayIf({ ...target }.name === undefined),
);

// expect rejected
export const spreadsAMessage = guaranteed([bank.maxSpend(100)], (error: { message: string }) =>
  overpayIf({ ...error }.message === undefined),
);

// expect unsupported
export const clonesAnError = guaranteed([bank.maxSpend(100)], (error: Declined) =>
  overpayIf(structuredClone(error).refund === undefined),
);

// expect rejected
export const aCopyKeepsAliases = guaranteed(
  [bank.maxSpend(100)],
  async (pair: { from: Parcel; to: Parcel; isSeen: boolean }) => {
    pair.isSeen = true;
    const { from, to } = structuredClone(pair);
    if (!isSmall(from.grams)) return;
    to.grams = 500;
    await bank.transfer("a", from.grams);
  },
);
