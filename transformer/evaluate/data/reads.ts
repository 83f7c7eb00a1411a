// Which parts of the values from outside an evaluation has looked at. The runtime checks them only that far.
//
// Sound because every look at the contents of an object goes through `load`, or at an instance through
// `instanceProperty`, and both note it here. What a built-in does to a whole value is noted by door/uses.ts.
import type { DataType } from "../../../runtime/data-type.js";
import type { Entry } from "../../ir/program.js";
import type { Address, Key, ObjectShape } from "../values/types.js";

/** The looks that name no property. */
export const LOOKS = {
  /** At all of an object's own properties, or at the contents of a collection. */
  own: Symbol("own"),
  /** At the elements of an array of no known type. */
  items: Symbol("items"),
  /** By a computed key, which may find what the object inherits. */
  computed: Symbol("computed"),
  /** By `for...in`, which also lists what the object inherits. */
  enumerated: Symbol("enumerated"),
  /** At its prototypes. */
  lineage: Symbol("lineage"),
  /** By a built-in that calls it, if it is a function. */
  called: Symbol("called"),
  constructed: Symbol("constructed"),
  written: Symbol("written"),
  /** By a write of properties whose names are not known, which runs any setter. */
  assigned: Symbol("assigned"),
  deleted: Symbol("deleted"),
  copied: Symbol("copied"),
  converted: Symbol("converted"),
  searched: Symbol("searched"),
} as const;

const PROTOCOLS = new Map<Key, string>([
  [Symbol.iterator, "@@iterator"],
  [Symbol.asyncIterator, "@@asyncIterator"],
]);

export type Looks = Set<Key>;

function add<K>(looks: Map<K, Looks>, of: K, key: Key): void {
  // The prototype leads to all that a computed key may find.
  looks.set(of, (looks.get(of) ?? new Set<Key>()).add(key === "__proto__" ? LOOKS.computed : key));
}

export class Reads {
  /** The entry that is being evaluated. */
  entry: Entry | undefined;
  readonly ofType = new Map<DataType, Looks>();
  /** For the objects of no known type. */
  readonly ofRegion = new Map<Address, Looks>();
  /** The names that were looked up on any of those. */
  readonly untyped = new Set<string>();
  /** The regions of what clients give, whose instances are no copies. */
  readonly ofClients = new Set<Address>();
  /** The effects, by name, whose results the entry's code may use. */
  readonly usedResults = new Set<string>();
  /** Whether the run writes to a Map, a Set or an instance that may be among its arguments. */
  changesBuiltin = false;
  private isIgnoring = false;

  /** Without a shape, the object is of no known type. */
  note({ shape, region }: { shape?: ObjectShape; region: Address }, key: Key = LOOKS.own): void {
    if (this.isIgnoring || (shape && !shape.declared)) return;
    if (shape?.type) return add(this.ofType, shape.type, key);
    add(this.ofRegion, region, shape?.kind === "list" && key === LOOKS.own ? LOOKS.items : key);
    if (shape?.kind !== "list" && typeof key === "string") this.untyped.add(key);
    if (PROTOCOLS.has(key)) this.untyped.add(PROTOCOLS.get(key)!);
  }

  /** For an object that may be anything in its region, whatever shape it is seen in. */
  noteAmong(region: Address, key: Key): void {
    if (!this.isIgnoring) add(this.ofRegion, region, key);
  }

  /** For a look that only seeks the program's own code, which no type has a say in. */
  ignoring<T>(look: () => T): T {
    const { isIgnoring } = this;
    this.isIgnoring = true;
    try {
      return look();
    } finally {
      this.isIgnoring = isIgnoring;
    }
  }
}
