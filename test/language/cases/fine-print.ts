// Private names, patterns, constructors, scopes and the order of evaluation. Each safe case has an unsafe twin.
// @ts-nocheck
import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

const pay = (amount: number) => bank.withdraw("card", amount);

/** Too much, if `work` throws. */
function attempt(work: () => number): number {
  try {
    return work();
  } catch {
    return 500;
  }
}

class Price {
  total() {
    return 0;
  }
}
class Account {
  #fee() {
    return 1;
  }
  fee() {
    return this.#fee();
  }
}
class Limits {
  static #cap = 100;
  static cap() {
    return this.#cap;
  }
}
class Regional extends Limits {}

// ---- `return` in an asynchronous generator

// expect proved
export const returnIsAwaitedInTry = guaranteed([bank.eachAtMost(100)], async () => {
  const audit = async () => {
    if (false) throw new Error("down");
  };
  async function* plan() {
    try {
      yield 1;
      return audit();
    } catch {
      yield 500;
    }
  }
  for await (const amount of plan()) await pay(amount);
});

// expect refuted
export const returnIsAwaitedInTryTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const audit = async () => {
    if (true) throw new Error("down");
  };
  async function* plan() {
    try {
      yield 1;
      return audit();
    } catch {
      yield 500;
    }
  }
  for await (const amount of plan()) await pay(amount);
});

// ---- Private names

// expect proved
export const mixinOnTwoBases = guaranteed([bank.eachAtMost(100)], async () => {
  const withFee = (Base: typeof Price, fee: number) =>
    class extends Base {
      #fee = fee;
      total() {
        return super.total() + this.#fee;
      }
    };
  const First = withFee(Price, 60);
  const Second = withFee(Price, 60);
  await pay(new First().total());
  await pay(new Second().total());
});

// expect unsupported
export const mixinOnTwoBasesTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const withFee = (Base: typeof Price, fee: number) =>
    class extends Base {
      #fee = fee;
      total() {
        return super.total() + this.#fee;
      }
    };
  const First = withFee(Price, 60);
  const Second = withFee(First, 60);
  await pay(new First().total());
  await pay(new Second().total());
});

// expect proved
export const classesOfOneFactory = guaranteed([bank.eachAtMost(100)], async () => {
  const make = () =>
    class {
      #id = 1;
      static owns(it: object) {
        return #id in it;
      }
    };
  const First = make();
  const Second = First;
  await pay(Second.owns(new First()) ? 1 : 500);
});

// expect unknown
export const classesOfOneFactoryTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const make = () =>
    class {
      #id = 1;
      static owns(it: object) {
        return #id in it;
      }
    };
  const First = make();
  const Second = make();
  await pay(Second.owns(new First()) ? 1 : 500);
});

// expect proved
export const staticIsNotInherited = guaranteed([bank.eachAtMost(100)], async () => {
  let cap = 500;
  try {
    cap = Limits.cap();
  } catch {}
  await pay(cap);
});

// expect refuted
export const staticIsNotInheritedTwin = guaranteed([bank.eachAtMost(100)], async () => {
  let cap = 500;
  try {
    cap = Regional.cap();
  } catch {}
  await pay(cap);
});

// expect proved
export const methodIsNotOnThePrototype = guaranteed([bank.eachAtMost(100)], async () => {
  await pay(attempt(() => new Account().fee()));
});

// expect refuted
export const methodIsNotOnThePrototypeTwin = guaranteed([bank.eachAtMost(100)], async () => {
  await pay(attempt(() => Account.prototype.fee()));
});

// expect proved
export const methodComesAfterSuper = guaranteed([bank.eachAtMost(100)], async () => {
  class Base {
    constructor(isEager: boolean) {
      if (isEager) this.fee();
    }
    fee() {
      return 0;
    }
  }
  class Derived extends Base {
    #fee() {
      return 1;
    }
    fee() {
      return this.#fee();
    }
  }
  await pay(attempt(() => new Derived(false).fee()));
});

// expect refuted
export const methodComesAfterSuperTwin = guaranteed([bank.eachAtMost(100)], async () => {
  class Base {
    constructor(isEager: boolean) {
      if (isEager) this.fee();
    }
    fee() {
      return 0;
    }
  }
  class Derived extends Base {
    #fee() {
      return 1;
    }
    fee() {
      return this.#fee();
    }
  }
  await pay(attempt(() => new Derived(true).fee()));
});

// expect proved
export const brandComesAfterSuper = guaranteed([bank.eachAtMost(100)], async () => {
  class Base {
    early = this.isReady();
    isReady() {
      return false;
    }
  }
  class Derived extends Base {
    #mark() {}
    isReady() {
      return #mark in this;
    }
  }
  await pay(new Derived().isReady() ? 1 : 500);
});

// expect refuted
export const brandComesAfterSuperTwin = guaranteed([bank.eachAtMost(100)], async () => {
  class Base {
    early = this.isReady();
    isReady() {
      return false;
    }
  }
  class Derived extends Base {
    #mark() {}
    isReady() {
      return #mark in this;
    }
  }
  await pay(new Derived().early ? 1 : 500);
});

// expect proved
export const methodIsNotAssigned = guaranteed([bank.eachAtMost(100)], async () => {
  class Box {
    #field = () => 1;
    #method() {
      return 1;
    }
    reset() {
      this.#field = () => 1;
      return 1;
    }
  }
  await pay(attempt(() => new Box().reset()));
});

// expect unsupported
export const methodIsNotAssignedTwin = guaranteed([bank.eachAtMost(100)], async () => {
  class Box {
    #field = () => 1;
    #method() {
      return 1;
    }
    reset() {
      this.#method = () => 1;
      return 1;
    }
  }
  await pay(attempt(() => new Box().reset()));
});

// expect proved
export const setterIsNotRead = guaranteed([bank.eachAtMost(100)], async () => {
  class Box {
    get #both() {
      return 1;
    }
    set #both(_) {}
    set #half(_: number) {}
    read() {
      return this.#both ?? 1;
    }
  }
  await pay(attempt(() => new Box().read()));
});

// expect refuted
export const setterIsNotReadTwin = guaranteed([bank.eachAtMost(100)], async () => {
  class Box {
    get #both() {
      return 1;
    }
    set #both(_) {}
    set #half(_: number) {}
    read() {
      return this.#half ?? 1;
    }
  }
  await pay(attempt(() => new Box().read()));
});

// ---- Array patterns

// expect proved
export const patternBeforeFinally = guaranteed([bank.eachAtMost(100)], async () => {
  const row = { amount: 500 };
  function* rows() {
    try {
      yield row;
    } finally {
      row.amount = 1;
    }
  }
  const [{ amount }] = [...rows()];
  await pay(amount);
});

// expect unsupported
export const patternBeforeFinallyTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const row = { amount: 500 };
  function* rows() {
    try {
      yield row;
    } finally {
      row.amount = 1;
    }
  }
  const [{ amount }] = rows();
  await pay(amount);
});

// expect proved
export const generatorSeesTheNames = guaranteed([bank.eachAtMost(100)], async () => {
  function* amounts(): Generator<number> {
    yield 500;
    yield 1;
  }
  const [first, second] = amounts();
  await pay(second);
});

// expect unsupported
export const generatorSeesTheNamesTwin = guaranteed([bank.eachAtMost(100)], async () => {
  function* amounts(): Generator<number> {
    yield 500;
    yield first;
  }
  const [first, second] = amounts();
  await pay(second);
});

// expect proved
export const getterChangesTheArray = guaranteed([bank.eachAtMost(100)], async () => {
  const items: [{ id: number }, number] = [
    {
      get id() {
        items[1] = 1;
        return 0;
      },
    },
    50,
  ];
  const [{ id }, amount] = items;
  await pay(id + amount);
});

// expect refuted
export const getterChangesTheArrayTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const items: [{ id: number }, number] = [
    {
      get id() {
        items[1] = 500;
        return 0;
      },
    },
    50,
  ];
  const [{ id }, amount] = items;
  await pay(id + amount);
});

// expect proved
export const getterAddsToTheSet = guaranteed([bank.eachAtMost(100)], async () => {
  const items = new Set<any>([
    {
      get id() {
        items.add(2);
        return 0;
      },
    },
  ]);
  const [{ id }, amount = 1] = items;
  await pay(id + amount);
});

// expect refuted
export const getterAddsToTheSetTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const items = new Set<any>([
    {
      get id() {
        items.add(500);
        return 0;
      },
    },
  ]);
  const [{ id }, amount = 1] = items;
  await pay(id + amount);
});

// expect proved
export const getterDeletesFromTheSet = guaranteed([bank.eachAtMost(100)], async () => {
  const first = {
    get id() {
      items.has(first);
      return 0;
    },
  };
  const items = new Set<any>([first, 1, 1]);
  const [{ id }, amount] = items;
  await pay(id + amount);
});

// expect unsupported
export const getterDeletesFromTheSetTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const first = {
    get id() {
      items.delete(first);
      return 0;
    },
  };
  const items = new Set<any>([first, 500, 1]);
  const [{ id }, amount] = items;
  await pay(id + amount);
});

// expect proved
export const targetComesBeforeTheItem = guaranteed([bank.eachAtMost(100)], async () => {
  const items = [1];
  const amounts = [0];
  const slot = () => ((items[0] = 2), 0);
  [amounts[slot()]] = items;
  await pay(amounts[0]);
});

// expect refuted
export const targetComesBeforeTheItemTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const items = [1];
  const amounts = [0];
  const slot = () => ((items[0] = 500), 0);
  [amounts[slot()]] = items;
  await pay(amounts[0]);
});

// ---- `super()`

// expect proved
export const superIsCalledOnce = guaranteed([bank.eachAtMost(100)], async () => {
  class Derived extends Price {
    constructor(isCalled: boolean) {
      super();
    }
  }
  await pay(attempt(() => new Derived(false).total()));
});

// expect unsupported
export const superIsCalledOnceTwin = guaranteed([bank.eachAtMost(100)], async () => {
  class Derived extends Price {
    constructor(isCalled: boolean) {
      if (isCalled) super();
    }
  }
  await pay(attempt(() => new Derived(false).total()));
});

// expect proved
export const thisInTheArgumentsOfSuper = guaranteed([bank.eachAtMost(100)], async () => {
  class Base {
    constructor(readonly fee: () => number) {}
  }
  class Derived extends Base {
    constructor() {
      super(() => (this ? 1 : 2));
    }
  }
  await pay(new Derived().fee());
});

// expect unknown
export const thisInTheArgumentsOfSuperTwin = guaranteed([bank.eachAtMost(100)], async () => {
  class Base {
    constructor(readonly fee: () => number) {
      fee();
    }
  }
  class Derived extends Base {
    constructor() {
      super(() => (this ? 1 : 2));
    }
  }
  await pay(attempt(() => new Derived().fee()));
});

// expect proved
export const derivedReturnsNothing = guaranteed([bank.eachAtMost(100)], async () => {
  class Derived extends Price {
    constructor() {
      super();
      return undefined;
    }
  }
  await pay(attempt(() => new Derived().total()));
});

// expect refuted
export const derivedReturnsNothingTwin = guaranteed([bank.eachAtMost(100)], async () => {
  class Derived extends Price {
    constructor() {
      super();
      return 1;
    }
  }
  await pay(attempt(() => new Derived().total()));
});

// ---- Scopes

// expect proved
export const varBesideAParameter = guaranteed([bank.eachAtMost(100)], async () => {
  function fee(amount: number, read = () => amount) {
    amount = 1;
    return read();
  }
  await pay(fee(500));
});

// expect unsupported
export const varBesideAParameterTwin = guaranteed([bank.eachAtMost(100)], async () => {
  function fee(amount: number, read = () => amount) {
    var amount = 1;
    return read();
  }
  await pay(fee(500));
});

// expect proved
export const varBesideACaughtError = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    throw 1;
  } catch (error) {
    var amount = 1;
  }
  await pay(amount ?? 500);
});

// expect unsupported
export const varBesideACaughtErrorTwin = guaranteed([bank.eachAtMost(100)], async () => {
  try {
    throw 1;
  } catch (amount) {
    var amount = 1;
  }
  await pay(amount ?? 500);
});

// expect proved
export const ownNameIsConstant = guaranteed([bank.eachAtMost(100)], async () => {
  let other;
  await pay(
    attempt(function fee() {
      other = 1;
      return 1;
    }),
  );
});

// expect unsupported
export const ownNameIsConstantTwin = guaranteed([bank.eachAtMost(100)], async () => {
  let other;
  await pay(
    attempt(function fee() {
      fee = 1;
      return 1;
    }),
  );
});

// ---- Order of evaluation

// expect proved
export const namesOfAClass = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 0;
  const name = (value: number) => String((amount = value));
  class Row {
    [name(500)] = 0;
    [name(1)]() {}
  }
  await pay(amount);
});

// expect unsupported
export const namesOfAClassTwin = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 0;
  const name = (value: number) => String((amount = value));
  class Row {
    [name(1)]() {}
    [name(500)] = 0;
  }
  await pay(amount);
});

// expect proved
export const keyBeforeItsValue = guaranteed([bank.eachAtMost(100)], async () => {
  const key = ["a"];
  const row = { [key]: key.push("b") };
  await pay("a,b" in row ? 500 : 1);
});

// expect refuted
export const keyBeforeItsValueTwin = guaranteed([bank.eachAtMost(100)], async () => {
  const key = ["a"];
  const row = { [key]: key.push("b") };
  await pay("a" in row ? 500 : 1);
});

// expect proved
export const spreadReadsIndicesFirst = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 0;
  void {
    ...{
      get name() {
        return (amount = 1);
      },
      get 1() {
        return (amount = 500);
      },
    },
  };
  await pay(amount);
});

// expect refuted
export const spreadReadsIndicesFirstTwin = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 0;
  void {
    ...{
      get name() {
        return (amount = 500);
      },
      get 1() {
        return (amount = 1);
      },
    },
  };
  await pay(amount);
});

// expect proved
export const errorsComeAfterTheCause = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 0;
  function* errors() {
    amount = 1;
  }
  new AggregateError(errors(), "failed", {
    get cause() {
      return (amount = 500);
    },
  });
  await pay(amount);
});

// expect refuted
export const errorsComeAfterTheCauseTwin = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 0;
  function* errors() {
    amount = 500;
  }
  new AggregateError(errors(), "failed", {
    get cause() {
      return (amount = 1);
    },
  });
  await pay(amount);
});

// expect proved
export const nullThrowsBeforeTheKey = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 500;
  try {
    const { [(amount = 1)]: _ } = {};
  } catch {}
  await pay(amount);
});

// expect refuted
export const nullThrowsBeforeTheKeyTwin = guaranteed([bank.eachAtMost(100)], async () => {
  let amount = 500;
  try {
    const { [(amount = 1)]: _ } = null;
  } catch {}
  await pay(amount);
});
