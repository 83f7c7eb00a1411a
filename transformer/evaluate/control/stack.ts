// What the machine keeps of the calls that are under way.
import type { Span } from "../../ir/nodes.js";
import type { Address, Closure, Key, List, Value } from "../values/types.js";

/** An asynchronous call that overlaps with its caller, or a recursion whose calls overlap with one another. */
export interface Task {
  readonly site: string;
  readonly recursion: boolean;
  /** The first address that it allocated. */
  readonly start: Address;
  /** Whether the task around it had been suspended when it began. */
  readonly outerSuspended: boolean;
  /** What it read and wrote after an `await`, and every object that it wrote to. */
  readonly reads: Map<Address, Set<Key>>;
  readonly writes: Map<Address, Set<Key>>;
  readonly touched: Set<Address>;
}

export interface Activation {
  readonly closure: Closure;
  readonly decisions: number;
  /** Where it was called. */
  readonly from?: Span;
  /** Stands in for a recursive call. */
  readonly recur?: (self: Value, args: List) => Value;
}
