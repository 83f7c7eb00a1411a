// Everything that differs between two branches, and how two of them become one.
//
// Sound because the paths of states that are joined exclude one another, so the test picks the real side.
import { and, ite, not } from "../../smt/logic.js";
import type { Term } from "../../smt/term.js";
import { mergeObjects } from "../values/objects.js";
import type { Address, Value } from "../values/types.js";
import { merge, NOTHING } from "../values/value.js";
import type { Heap } from "./heap.js";
import { Path } from "./path.js";

/** An asynchronous call that was evaluated as if awaited at once. That is right if nothing can tell the difference. */
export interface Unjoined {
  readonly site: string;
  readonly promise: Term;
  readonly when: Term;
  /** What it wrote, and the first address that it cannot have seen. */
  readonly writes: ReadonlySet<Address>;
  readonly end: Address;
}

export interface State {
  readonly path: Path;
  readonly heap: Heap;
  /** When the current stretch of code began. */
  readonly time: Term;
  /** Names the latest point at which code outside the run, or code that is not read, may have run. */
  readonly havoc: Term;
  /** The innermost task may have been through an `await`. */
  readonly suspended: boolean;
  readonly unjoined: readonly Unjoined[];
}

export interface Outcome {
  readonly state: State;
  readonly value: Value;
}

/** Control that is on its way elsewhere. A `stall` is a task that never goes on. */
export interface Jump extends Outcome {
  readonly kind: "throw" | "leave" | "stall";
  /** What a `leave` leaves: a call, a label or a loop. */
  readonly target?: object;
  /** How many generators it is passing through on its way out of the loop that drives them. */
  readonly closing?: number;
}

export const isLive = (state: State): boolean => state.path !== Path.DEAD;

function joinTwo(first: Outcome, second: Outcome): Outcome {
  const [a, b] = [first.state, second.state];
  const { path, test } = Path.join(a.path, b.path);
  let heap = a.heap;
  for (const address of a.heap.differences(b.heap)) {
    heap = heap.set(address, mergeObjects(test, a.heap.get(address), b.heap.get(address)));
  }
  const onlyIn = (own: State, other: State, side: Term): Unjoined[] =>
    own.unjoined
      .filter((each) => !other.unjoined.includes(each))
      .map((each) => ({ ...each, when: and(side, each.when) }));
  const shared = a.unjoined.filter((each) => b.unjoined.includes(each));
  const unjoined = [...shared, ...onlyIn(a, b, test), ...onlyIn(b, a, not(test))];
  const [time, havoc] = [ite(test, a.time, b.time), ite(test, a.havoc, b.havoc)];
  const state = { path, heap, time, havoc, suspended: a.suspended || b.suspended, unjoined };
  return { state, value: merge(test, first.value, second.value) };
}

/** The outcome that is whichever of these is reached. They are in the order in which they branched off. */
export function joinAll(outcomes: readonly Outcome[]): Outcome | undefined {
  const live = outcomes.filter(({ state }) => isLive(state));
  if (live.length === 0) return undefined;
  // Joining two paths can show that neither is possible.
  return live.reduceRight((later, earlier) => (isLive(later.state) ? joinTwo(earlier, later) : earlier));
}

/** One jump for each destination. */
export function gather(jumps: readonly Jump[]): Jump[] {
  const groups: Jump[][] = [];
  for (const jump of jumps) {
    const alike = ([other]: Jump[]): boolean =>
      other!.kind === jump.kind && other!.target === jump.target && (other!.closing ?? 0) === (jump.closing ?? 0);
    if (!groups.find(alike)?.push(jump)) groups.push([jump]);
  }
  return groups.map((group) => ({ ...group[0]!, value: NOTHING, ...joinAll(group) }));
}
