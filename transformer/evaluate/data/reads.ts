// Which parts of declared types an evaluation has looked at. A client's results are checked only that far.
//
// Sound because every look at the contents of an object goes through `load`, or at an instance through
// `instanceProperty`, and both note it here.
import type { DataType } from "../../../runtime/data-type.js";
import type { Entry } from "../../ir/program.js";
import type { Key, ObjectShape } from "../values/types.js";

export class Reads {
  /** The entry that is being evaluated. */
  entry: Entry | undefined;
  /** For each type whose values were looked into, the keys. `undefined` stands for any key. */
  readonly ofType = new Map<DataType, Set<Key | undefined>>();
  /** The names that were looked up on objects of no known type. */
  readonly untyped = new Set<string>();
  private isIgnoring = false;

  note({ type, declared, kind }: ObjectShape, key: Key | undefined): void {
    if (this.isIgnoring) return;
    if (type) this.ofType.set(type, (this.ofType.get(type) ?? new Set<Key | undefined>()).add(key));
    else if (declared && kind !== "list" && typeof key === "string") this.untyped.add(key);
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
