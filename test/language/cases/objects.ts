// Prototypes, enumeration and getters.
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const pay = (amount: number) => bank.withdraw("card", amount);

// expect rejected
export const computedPrototype = guaranteed([bank.eachAtMost(100)], async (name: string) => {
  class Payer {
    run() {
      return pay(500);
    }
  }
  await (new Payer() as any)[name].run();
});

// expect rejected
export const methodsAreNotListed = guaranteed([bank.eachAtMost(100)], async () => {
  class Payer {
    run() {}
  }
  if (Object.keys(Payer.prototype).length === 0) await pay(500);
});

// expect proved
export const forInOwnKeys = guaranteed([bank.eachAtMost(100)], async () => {
  class Fees {
    small = 1;
    large = 100;
    run() {}
  }
  const fees = new Fees();
  for (const name in fees) await pay(fees[name as "small"]);
});

// expect refuted
export const forInSeesEveryKey = guaranteed([bank.eachAtMost(100)], async () => {
  const fees: Record<string, number> = { small: 1, large: 500 };
  for (const name in fees) await pay(fees[name]!);
});

// expect proved
export const forInSkipsDeleted = guaranteed([bank.eachAtMost(100)], async () => {
  const fees: Record<string, number> = { small: 1, large: 500 };
  for (const name in fees) {
    delete fees.large;
    await pay(fees[name]!);
  }
});

// expect unsupported
export const forInAddedToPrototype = guaranteed([bank.eachAtMost(100)], async () => {
  class Empty {}
  (Empty.prototype as any).added = 1;
  for (const _ in new Empty()) await pay(500);
});

// expect rejected
export const assignedMessageIsListed = guaranteed([bank.eachAtMost(100)], async () => {
  const error = new Error();
  error.message = "late";
  if (Object.keys(error).length > 0) await pay(500);
});

// expect rejected
export const errorOwnsItsStack = guaranteed([bank.eachAtMost(100)], async () => {
  if (Object.hasOwn(new Error(), "stack")) await pay(500);
});

// expect refuted
export const aggregateCopies = guaranteed([bank.eachAtMost(100)], async () => {
  const amounts = [500];
  const error = new AggregateError(amounts);
  amounts[0] = 1;
  await pay(error.errors[0]);
});

// expect proved
export const aggregateIgnoresLaterWrites = guaranteed([bank.eachAtMost(100)], async () => {
  const amounts = [1];
  const error = new AggregateError(amounts);
  amounts[0] = 500;
  await pay(error.errors[0]);
});

// expect refuted
export const getterChangesWhatIsSpread = guaranteed([bank.eachAtMost(100)], async () => {
  const order = {
    get first() {
      order.amount = 500;
      return 1;
    },
    amount: 1,
  };
  await pay({ ...order }.amount);
});

// expect proved
export const getterThatChangesNothing = guaranteed([bank.eachAtMost(100)], async () => {
  const order = {
    get first() {
      return 1;
    },
    amount: 1,
  };
  await pay({ ...order }.amount);
});

// expect unsupported
export const getterDeletesWhatIsListed = guaranteed([bank.eachAtMost(100)], async () => {
  const order: { first: number; second?: number } = {
    get first() {
      delete order.second;
      return 1;
    },
    second: 1,
  };
  Object.values(order);
  await pay(500);
});

// expect refuted
export const getterAfterSpread = guaranteed([bank.eachAtMost(100)], async (extra: Record<string, number>) => {
  const order = {
    ...extra,
    get total() {
      void pay(500);
      return 1;
    },
  };
  void { ...order };
});

// expect refuted
export const restOfNull = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    const { ...rest } = null as unknown as object;
    void rest;
  } catch {
    await pay(500);
  }
});

// expect refuted
export const privateWriteToStranger = guaranteed([bank.eachAtMost(100)], async () => {
  class Box {
    #amount = 0;
    static fill(box: Box) {
      box.#amount = 1;
    }
  }
  try {
    Box.fill({} as Box);
  } catch {
    await pay(500);
  }
});

// expect proved
export const privateWriteToInstance = guaranteed([bank.eachAtMost(100)], async () => {
  class Box {
    #amount = 0;
    static fill(box: Box) {
      box.#amount = 1;
    }
  }
  try {
    Box.fill(new Box());
  } catch {
    await pay(500);
  }
});

// expect unsupported
export const classNameIsReadOnly = guaranteed([bank.eachAtMost(100)], async () => {
  class Box {}
  try {
    (Box as any).name = "other";
  } catch {
    await pay(500);
  }
});

// expect proved
export const errorSubclass = guaranteed([bank.eachAtMost(100)], async () => {
  class Declined extends Error {
    constructor() {
      super("declined");
      Object.setPrototypeOf(this, Declined.prototype);
      Error.captureStackTrace(this);
    }
  }
  await pay(new Declined() instanceof Declined ? 1 : 500);
});

// expect unsupported
export const changedPrototype = guaranteed([bank.eachAtMost(100)], async () => {
  class Fee {
    get amount() {
      return 500;
    }
  }
  await pay(Object.setPrototypeOf({}, Fee.prototype).amount ?? 1);
});

// expect refuted
export const errorClassIsNoError = guaranteed([bank.eachAtMost(100)], async () => {
  class Declined extends Error {}
  if (!(Declined instanceof Error)) await pay(500);
});

// expect unsupported
export const stackOnPlainObject = guaranteed([bank.eachAtMost(100)], async () => {
  const holder: { stack?: string } = {};
  Error.captureStackTrace(holder);
  if (holder.stack) await pay(500);
});

// expect refuted
export const assignToNull = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    Object.assign(null as never);
  } catch {
    await pay(500);
  }
});

// expect proved
export const sealed = guaranteed([bank.eachAtMost(100)], async () => {
  const order = Object.seal({ amount: 1 });
  if (Reflect.has(order, "amount")) await pay(order.amount);
});

// expect rejected
export const sealedRefusesDelete = guaranteed([bank.eachAtMost(100)], async () => {
  const order: { amount?: number } = Object.seal({ amount: 500 });
  try {
    delete order.amount;
  } catch {
    await pay(order.amount!);
  }
});
