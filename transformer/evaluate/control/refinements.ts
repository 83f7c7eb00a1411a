// How one pass over an entry refines the model for the next. A pass starts out optimistic: no task overlaps another, and all
// recursion ends. When that turns out wrong it records a refinement, and its results are thrown away.
//
// Sound because only a pass that made no refinement is used, and every assumption of that pass has been checked.
import type { Fn } from "../../ir/nodes.js";
import { join } from "../values/shapes.js";
import type { Key, Shape } from "../values/types.js";

/** What may be written to the objects made at one site while a task is suspended. */
export interface Interference {
  readonly weakUpdates: Map<Key, Shape>;
  escapes: boolean;
}

/** Ends a pass that cannot go on without its refinement. */
export class Restart extends Error {}

export class Refinements {
  changed = false;
  /** The sites of asynchronous calls that overlap with their caller. */
  readonly concurrent = new Set<string>();
  /** The functions whose recursion has no known depth. */
  readonly recursive = new Set<Fn>();
  /** The injected objects that the run hands to code that is not read, by their keys as holders. */
  readonly handed = new Set<string>();
  readonly interference = new Map<string, Interference>();
  /**
   * `sharedWrites`: an object that was passed between tasks is changed. `freezes`: some object is frozen.
   * `escapedGetters`: an object with a getter has escaped. `takesMemory`: the `buffer` of what may be bytes is read.
   * `oddPatterns`: a pattern is frozen, or its `lastIndex` may not convert, so that matching may throw.
   * `writesThen`: an object of a region may be given a `then` method, which a task that awaits it must come to see.
   */
  readonly flags = new Set<
    "sharedWrites" | "freezes" | "escapedGetters" | "takesMemory" | "oddPatterns" | "writesThen"
  >();

  add<T>(set: Set<T>, refinement: T): void {
    this.changed ||= !set.has(refinement);
    set.add(refinement);
  }

  addWrite(site: string, key: Key, shape: Shape): void {
    const { weakUpdates } = this.interferenceAt(site);
    const joined = join(weakUpdates.get(key) ?? [], shape);
    this.changed ||= joined !== weakUpdates.get(key);
    weakUpdates.set(key, joined);
  }

  addEscape(site: string): void {
    const interference = this.interferenceAt(site);
    this.changed ||= !interference.escapes;
    interference.escapes = true;
  }

  private interferenceAt(site: string): Interference {
    if (!this.interference.has(site)) this.interference.set(site, { weakUpdates: new Map(), escapes: false });
    return this.interference.get(site)!;
  }
}
