// One account for what a run takes: the growth of its sandbox, and all that the host holds for it.

/** A counter that the host and the sandbox's thread share. */
export type Account = BigInt64Array;

export const newAccount = (): Account => new BigInt64Array(new SharedArrayBuffer(8));

/** Gives the new total. Bytes that are let go count as negative. */
export const charge = (account: Account, bytes: number): number =>
  Number(Atomics.add(account, 0, BigInt(bytes))) + bytes;

/** What the host keeps for a call, a line or a label, besides its values. */
export const RECORD_BYTES = 256;
const SLOT_BYTES = 8;
const TABLE_COPIES = 8;

/**
 * About how many bytes a value takes, counted no further than `most`. As a `tree`, an object counts each time that it
 * is met, as it does once it is printed or recorded: forty shared references can stand for a terabyte.
 */
export function weigh(root: unknown, as: "tree" | "graph", most: number): number {
  const met = new Set<unknown>();
  let bytes = 0;
  const add = (value: unknown): void => {
    if (typeof value === "string" || typeof value === "bigint") bytes += String(value).length;
    bytes += typeof value === "object" ? SLOT_BYTES : 1;
    if (typeof value !== "object" || value === null || met.has(value)) return;
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return void (bytes += value.byteLength);
    met.add(value);
    if (Array.isArray(value)) bytes += value.length;
    for (const part of partsOf(value)) if (bytes <= most) add(part);
    if (as === "tree") met.delete(value);
  };
  add(root);
  return bytes;
}

/** The same for what `console.table` makes: each cell is padded to the widest of its column, and copied a few times. */
export function weighTable(data: unknown, most: number): number {
  const entriesOf = (value: unknown): [unknown, unknown][] => {
    if (value instanceof Map || value instanceof Set) return [...value.entries()];
    return typeof value === "object" && value !== null ? Object.entries(value) : [["", value]];
  };
  const rows = entriesOf(data);
  const widths = new Map<unknown, number>();
  for (const [index, row] of rows) {
    for (const [column, cell] of [[null, index], ...entriesOf(row)])
      widths.set(column, Math.max(widths.get(column) ?? 0, weigh([column, cell], "tree", most)));
  }
  return TABLE_COPIES * rows.length * [...widths.values()].reduce((sum, width) => sum + width, 0);
}

function partsOf(value: object): Iterable<unknown> {
  if (value instanceof Map || value instanceof Set) return value;
  if (value instanceof RegExp) return [value.source];
  if (value instanceof Error) return Object.getOwnPropertyNames(value).map((key) => Reflect.get(value, key));
  return Array.isArray(value) ? Object.values(value) : Object.entries(value).flat();
}
