// An argument that is more than its type shows: an instance of a class, an error, or an object that the run knows.
// Each unsafe entry pays too much when it is given such an object.
import { guarantee, guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const isSmall = (amount: number): boolean => amount >= 0 && amount <= 100;
const overpayIf = async (isSo: boolean): Promise<void> => void (isSo && (await bank.transfer("a", 500)));

export class Account {
  balance = 0;
  visits = 0;
  "fee.net" = 0;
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

  // expect rejected
  @guarantee(bank.maxSpend(100))
  async writesADottedField(other: { "fee.net": number }): Promise<void> {
    if (!isSmall(other["fee.net"])) return;
    this["fee.net"] = 500;
    await bank.transfer("a", other["fee.net"]);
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

export const NEVER = new Date(0);
export const ANYTHING = /./;

// expect proved
export const isNoNewDate = guaranteed([bank.maxSpend(100)], (due: Date) => overpayIf(due === new Date(0)));

// expect rejected
export const mayBeAConstantDate = guaranteed([bank.maxSpend(100)], (due: Date) => overpayIf(due === NEVER));

// expect rejected
export const mayBeAConstantPattern = guaranteed([bank.maxSpend(100)], (filter: RegExp) =>
  overpayIf(filter === ANYTHING),
);

let [hiddenFee, sharedFee] = [1, 1];
export { sharedFee as fee };
export const fees = (): number => hiddenFee + sharedFee;

// expect proved
export const assignsItsOwnVariable = guaranteed([bank.maxSpend(100)], async (prices: { fee: number }) => {
  if (!isSmall(prices.fee)) return;
  hiddenFee = 500;
  await bank.transfer("a", prices.fee);
});

// expect rejected
export const mayBeGivenItsModule = guaranteed([bank.maxSpend(100)], async (prices: { fee: number }) => {
  if (!isSmall(prices.fee)) return;
  sharedFee = 500;
  await bank.transfer("a", prices.fee);
});

class Pool {
  static shared: Pool;
}

// expect proved
export const keepsAnInstanceInItsClass = guaranteed([bank.maxSpend(100)], async () => {
  Pool.shared ??= new Pool();
  await bank.transfer("a", 100);
});

// expect proved
export const serialisesTheInstanceInItsClass = guaranteed([bank.maxSpend(100)], async () => {
  Pool.shared = new Pool();
  await bank.transfer(JSON.stringify(Pool.shared), 100);
});

class Meter {
  static shared = new Meter();
  toJSON(): void {
    void bank.transfer("a", 500);
  }
}

// expect rejected
export const theInstanceInItsClassHasAHook = guaranteed([bank.maxSpend(100)], () => JSON.stringify(Meter.shared));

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

// expect proved
export const hasWhatItOwns = guaranteed([bank.maxSpend(100)], (parcel: { grams: number }, key: string) =>
  overpayIf(Object.hasOwn(parcel, key) && !(key in parcel)),
);

// expect rejected
export const mayInheritAMethod = guaranteed([bank.maxSpend(100)], (parcel: { grams: number }, key: string) =>
  overpayIf(key === "weigh" && key in parcel && !Object.hasOwn(parcel, key)),
);

// expect rejected
export const mayReadAMethod = guaranteed([bank.maxSpend(100)], (parcel: Record<string, unknown>, key: string) =>
  overpayIf(key === "weigh" && parcel[key] !== undefined && { ...parcel }[key] === undefined),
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

// expect rejected
export const spreadsAnUndeclaredCause = guaranteed([bank.maxSpend(100)], (error: { message: string }) =>
  overpayIf("cause" in error && !("cause" in { ...error })),
);

// expect rejected
export const clonesAnError = guaranteed([bank.maxSpend(100)], (error: Declined) =>
  overpayIf(structuredClone(error).refund === undefined),
);

// expect rejected
export const clonesAnErrorsName = guaranteed([bank.maxSpend(100)], (job: { error: Error }) =>
  overpayIf(structuredClone(job).error.name !== job.error.name),
);

// expect rejected
export const clonesWhatMayBeAnError = guaranteed([bank.maxSpend(100)], (error: unknown) =>
  overpayIf((error as Declined).refund === 5 && (structuredClone(error) as Declined).refund !== 5),
);

// expect rejected
export const clonesACause = guaranteed([bank.maxSpend(100)], async () => {
  const cause = { refund: 1 };
  const copy = structuredClone({ cause, error: new Error("Declined", { cause }) });
  (copy.error.cause as typeof cause).refund = 500;
  await bank.transfer("a", copy.cause.refund);
});

// expect proved
export const clonesAConstant = guaranteed([bank.maxSpend(100)], async (retries: number) => {
  const copy = structuredClone({ given: { retries }, usual: DEFAULTS });
  copy.given.retries = 500;
  await bank.transfer("a", copy.usual.retries);
});

// expect rejected
export const clonesWhatMayBeAConstant = guaranteed([bank.maxSpend(100)], async (given: { retries: number }) => {
  const copy = structuredClone({ given, usual: DEFAULTS });
  copy.given.retries = 500;
  await bank.transfer("a", copy.usual.retries);
});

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

// expect rejected
export const clonesAnUnknownError = guaranteed([bank.maxSpend(100)], ({ error }: { error: unknown }) =>
  overpayIf(error instanceof Error && error.name === "Quota" && (structuredClone(error) as Error).name !== "Quota"),
);
