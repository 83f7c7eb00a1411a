// What a claim about order remembers, filed by the keys that its match compares, so that no call searches all others.
// It only narrows the search: the match itself still judges each candidate.
import type { Callback } from "../model.js";
import { isScalar } from "../values.js";
import { keysOf, type Keys, type Step } from "./match-keys.js";

interface Filed<T> {
  value: T;
  /** How many were added before it. */
  place: number;
}

interface Filing {
  /** Which of the match's two parameters is remembered. The other is what it is searched for. */
  side: 0 | 1;
  /** A match that throws breaks the claim, and so the search must not pass one over. */
  throwBreaks: boolean;
}

/** A contract that takes a run's arguments makes its match anew for each run, from the same text. */
const known = new Map<string, Keys | undefined>();

/** Reads the match once, and gives a new history for each run. */
export function histories<T>(match: Callback | undefined, filing: Filing): () => History<T> {
  const text = typeof match === "function" ? Function.prototype.toString.call(match) : "none";
  const id = `${filing.throwBreaks} ${text}`;
  const keys = known.has(id) ? known.get(id) : known.set(id, keysOf(text, filing.throwBreaks)).get(id);
  return () => new History(keys, filing);
}

/** An array pattern takes the items of anything else from its iterator. */
const NOT_A_LIST = Symbol();

class History<T> {
  /** How many were ever added, and how many of those are left. */
  added = 0;
  size = 0;
  /** Each in order. Without keys, there is just one. */
  #files = new Map<string, Filed<T>[]>();

  constructor(
    private keys: Keys | undefined,
    private readonly filing: Filing,
  ) {}

  /** `shown` is what the match will be given for it. */
  add(value: T, shown: unknown = value): void {
    const [key, filed] = [this.#keyOf(shown, this.filing.side), { value, place: this.added++ }];
    const file = this.#files.get(key);
    if (file) file.push(filed);
    else this.#files.set(key, [filed]);
    this.size++;
  }

  /** All that could match `other`, oldest first. */
  candidates(other: unknown): readonly Filed<T>[] {
    const key = this.#keyOf(other, 1 - this.filing.side);
    return this.#files.get(key) ?? [];
  }

  /** Forgets those candidates, among the first `count` that were added, that pass `test`. */
  remove(other: unknown, count: number, test: (value: T) => boolean): void {
    const key = this.#keyOf(other, 1 - this.filing.side);
    const file = this.#files.get(key) ?? [];
    let [read, kept] = [0, 0];
    for (; read < file.length && file[read]!.place < count; read++)
      if (!test(file[read]!.value)) file[kept++] = file[read]!;
    file.splice(kept, read - kept);
    this.size -= read - kept;
    if (file.length === 0) this.#files.delete(key);
  }

  /** Values that are `===` get one key. So may others, which costs only time. */
  #keyOf(value: unknown, side: number): string {
    if (!this.keys) return "";
    const { keys, reads } = this.keys[side]!;
    try {
      if (this.filing.throwBreaks) for (const steps of reads) read(value, steps);
      return keys.length === 1 ? textAt(value, keys[0]!) : keys.map((steps) => textAt(value, steps)).join();
    } catch (error) {
      // The match would throw too, and so not hold.
      if (error !== NOT_A_LIST && !this.filing.throwBreaks) return "";
    }
    // From here on, everything is searched.
    this.keys = undefined;
    this.#files = new Map([["", [...this.#files.values()].flat().sort((a, b) => a.place - b.place)]]);
    return "";
  }
}

function textAt(value: unknown, steps: Step[]): string {
  const part = read(value, steps);
  return isScalar(part) ? String(part) : "";
}

function read(root: unknown, steps: Step[]): unknown {
  let value = root;
  for (const { key, by } of steps) {
    if (value === undefined || value === null) {
      if (by === "optional") return undefined;
    } else if (by === "item" && !Array.isArray(value)) throw NOT_A_LIST;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}
