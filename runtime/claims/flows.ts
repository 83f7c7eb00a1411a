// Claims about where information goes. They are about pairs of runs, so they have no monitor.
import type { AnyCallable, Claim } from "../types.js";
import { claimOf } from "./common.js";
import type { Calls } from "./index.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the calls of any effect
type Source = AnyCallable | Calls<any>;

/** Somewhere that information can go. These claims are proved, and cannot be monitored. */
export interface Sink {
  /** No value here is computed from what `source` returned. Decisions taken on it do not count. */
  notDerivedFrom(source: Source, options?: FlowOptions): Claim;
  /** Neither the values here, nor which calls there are, nor their order, depend on what `source` returned. */
  independentOf(source: Source, options?: FlowOptions): Claim;
}

export interface FlowOptions {
  /** Only the properties of these names count, at any depth of the result. */
  fields?: readonly string[];
  /** Effects that are trusted with it: they neither give it back, nor pass it on. */
  through?: readonly AnyCallable[];
}

export const SINK: Sink = Object.freeze({ notDerivedFrom: () => claimOf(), independentOf: () => claimOf() });

/** What the run hands to `console` or to `effectFree` code, such as a logger. */
export const logged = (): Sink => SINK;

/** What the entry returns or throws. */
export const returned = (): Sink => SINK;
