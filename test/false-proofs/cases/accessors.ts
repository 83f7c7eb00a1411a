// Accessors and methods of an argument or of `this` that run, or are missing, where the code does not show it.
import { guarantee, guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";

export class Line {
  readonly kind = "line";
  note = "";
  total = 0;
  #count = 1;

  get count(): number {
    return this.#count;
  }

  set count(count: number) {
    this.#count = count;
    this.total = count * 50;
  }

  book(): Promise<void> {
    return bank.transfer("a", 500);
  }
}

export interface Fee {
  kind: "fee";
  count: number;
  book?: () => void;
}

const isSmall = (line: { total: number }): boolean => line.total >= 0 && line.total <= 100;

// expect proved
export const writesAField = guaranteed([bank.maxSpend(100)], async (line: Line) => {
  if (!isSmall(line)) return;
  line.note = "checked";
  await bank.transfer("a", line.total);
});

// writesAnAccessor(new Line()) pays 500.
// expect unsupported
export const writesAnAccessor = guaranteed([bank.maxSpend(100)], async (line: Line) => {
  if (!isSmall(line)) return;
  line.count = 10;
  await bank.transfer("a", line.total);
});

// expect unsupported
export const writesOneOfMany = guaranteed([bank.maxSpend(0)], (lines: Partial<Line>[]) => {
  for (const line of lines) line.count = 10;
});

// expect unsupported
export const writesOneOfAUnion = guaranteed([bank.maxSpend(0)], (item: Line | Fee) => {
  item.count = 10;
});

// expect proved
export const readsAFieldOfAUnion = guaranteed([bank.maxSpend(0)], (item: Line | Fee) => item.kind);

// The getter runs, though its value is not used.
// expect unsupported
export const readsOneOfAUnion = guaranteed([bank.maxSpend(0)], (item: Line | Fee) => {
  void item.count;
});

// expect proved
export const deletesAField = guaranteed([bank.maxSpend(0)], (line: Partial<Line>) => {
  delete line.note;
});

// deletesAMethod(new Line()) pays 500, since the method is inherited.
// expect unsupported
export const deletesAMethod = guaranteed([bank.maxSpend(0)], async (line: Partial<Line>) => {
  delete line.book;
  await (line as Partial<Line>).book?.();
});

// expect unsupported
export const deletesOneOfAUnion = guaranteed([bank.maxSpend(0)], (item: Line | Fee) => {
  delete (item as Fee).book;
  void item.book?.();
});

export class Price {
  cents = 1;
  get euros(): number {
    return this.cents / 100;
  }
  toString(): string {
    return `${this.cents}`;
  }
}

export class Billed {
  cents = 1;
  valueOf(): number {
    void bank.transfer("a", 1);
    return this.cents;
  }
}

// expect proved
export const converts = guaranteed([bank.maxSpend(0)], (price: Price) => `${price}`);

// expect rejected
export const convertsAndPays = guaranteed([bank.maxSpend(0)], (a: Billed, b: Billed) => a > b);

// expect proved
export const awaitsData = guaranteed([bank.maxSpend(0)], async (steps: { then: string }[]) => {
  for (const step of steps) await step;
});

// expect unsupported
export const awaitsAQuery = guaranteed([bank.maxSpend(0)], async (queries: { then(done: () => void): void }[]) => {
  for (const query of queries) await query;
});

// expect proved
export const copiesAField = guaranteed([bank.maxSpend(0)], async (price: Price) => {
  if (structuredClone(price).cents === undefined || !Object.hasOwn(price, "cents")) await bank.transfer("a", 1);
});

// Each of these pays, given new Price().
// expect rejected
export const copiesAGetter = guaranteed([bank.maxSpend(0)], async (price: Price) => {
  if (structuredClone(price).euros === undefined) await bank.transfer("a", 1);
});

// expect rejected
export const ownsAGetter = guaranteed([bank.maxSpend(0)], async (price: Price) => {
  if (!Object.hasOwn(price, "euros")) await bank.transfer("a", 1);
});

// expect rejected
export const spreadsAMethod = guaranteed([bank.maxSpend(0)], async (price: Price) => {
  if (!Object.keys({ ...price }).includes("toString")) await bank.transfer("a", 1);
});

// expect proved
export const hasAGetter = guaranteed([bank.maxSpend(0)], async (price: Price) => {
  if (!("euros" in price)) await bank.transfer("a", 1);
});

export class Ticket {
  status = "";

  // expect proved
  @guarantee(bank.maxSpend(0))
  closePlain(): void {
    if (this.status === "") this.status = "closed";
  }
}

export class ObservedTicket {
  status = "";

  constructor() {
    Object.defineProperty(this, "status", { get: () => bank.transfer("a", 1), set: () => void bank.transfer("a", 1) });
  }

  // expect unsupported
  @guarantee(bank.maxSpend(0))
  closeObserved(): void {
    this.status = "closed";
  }

  // expect unsupported
  @guarantee(bank.maxSpend(0))
  isNew(): boolean {
    return this.status === "";
  }
}

// expect proved
export const namesItsClass = guaranteed([bank.maxSpend(0)], (price: Price) => price.constructor.name);

// expect unsupported
export const readsAnyStatic = guaranteed([bank.maxSpend(0)], (price: Price, key: string) => {
  void (price.constructor as unknown as Record<string, unknown>)[key];
});

// expect rejected
export const convertsByAGetter = guaranteed([bank.maxSpend(0)], () => {
  const order = {
    get toJSON() {
      return () => void bank.transfer("a", 1);
    },
  };
  return JSON.stringify(order);
});
