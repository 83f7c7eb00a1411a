// `onReturn` and `onExit`, and the state that they are about.
import type { Call, Callback, Rule, Write } from "../model.js";
import { reserveName } from "../registry.js";
import type { Claim, Key, StateWrite } from "../types.js";
import { holds, show } from "../values.js";
import { broken, claimOf } from "./common.js";

/** A keyed piece of the world's state. */
export interface State<V extends Key> {
  /** A write whose effect threw or has not settled may or may not have happened; overlapping writes land in any order. */
  set(key: string, value: V): StateWrite;
  /** Holds for each key that this run writes, when the entry returns normally. Says nothing of what other runs left. */
  onReturn(test: (value: V, key: string) => boolean): Claim;
  /** As `onReturn`, and when the entry throws too, except for keys whose latest write threw. */
  onExit(test: (value: V, key: string) => boolean): Claim;
}

/**
 * A keyed piece of the world's state, which effects write through `sets`. Claims are about the keys that a run writes.
 * Each is assumed to have held `initial` before, and the receipt says so.
 */
export function state<V extends Key>(name: string, initial: V): State<V> {
  reserveName("state", name);
  const record = { name, initial };
  return Object.freeze<State<V>>({
    set: (key, value) => ({ state: record, key, value }) satisfies Write as unknown as StateWrite,
    onReturn: (test) => claimOf(finalState(record, test as Callback, false)),
    onExit: (test) => claimOf(finalState(record, test as Callback, true)),
  });
}

interface Cell {
  /** For each value that may have landed, when its latest write settled. */
  settled: Map<Key, number>;
  /** The call whose write started last. */
  latest: Call;
}

/**
 * Tracks every value that each written key may hold. A value is ruled out only by a write that started after the
 * value's own write had settled, and that returned.
 */
function finalState(
  state: { name: string; initial: Key },
  test: (value: Key, key: string) => unknown,
  evenIfEntryThrows: boolean,
): Rule {
  return {
    watches: (effect) => effect.spec.sets !== undefined,
    open() {
      const cells = new Map<string, Cell>();
      const pending = new Map<Call, { started: number; writes: Write[] }>();
      let clock = 0;
      return {
        start(call) {
          const writes = ([call.effect.spec.sets!(...call.args)].flat() as unknown as Write[]).filter(
            (write) => (write.state ?? broken("its `sets` did not give a write")).name === state.name,
          );
          pending.set(call, { started: ++clock, writes });
          for (const { key } of writes) {
            cells.set(key, { settled: cells.get(key)?.settled ?? new Map([[state.initial, 0]]), latest: call });
          }
        },
        settle(call) {
          const { started, writes } = pending.get(call)!;
          pending.delete(call);
          for (const { key, value } of writes) {
            const { settled } = cells.get(key)!;
            if (call.outcome === "returned") for (const [old, time] of settled) if (time < started) settled.delete(old);
            settled.set(value, ++clock);
          }
        },
        end(entryThrew) {
          if (entryThrew && !evenIfEntryThrows) return;
          const check = (key: string, value: Key): void => {
            if (entryThrew && cells.get(key)!.latest.outcome === "threw") return;
            if (!holds(test, [value, key])) broken(`${state.name} may be ${show(value)} for ${show(key)}`);
          };
          for (const [key, { settled }] of cells) for (const value of settled.keys()) check(key, value);
          for (const { writes } of pending.values()) for (const { key, value } of writes) check(key, value);
        },
      };
    },
  };
}
