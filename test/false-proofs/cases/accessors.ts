// Accessors and methods that an argument's class declares, where the proof does not know which code they are.
import { guaranteed } from "ts-surety";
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
