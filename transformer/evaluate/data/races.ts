// Finds the objects that tasks contend for.
//
// A task is evaluated to its end at the moment that it starts. That is right for every place that it only touches
// before its first `await`, or that nothing else writes while it may be suspended. Every other place is found here
// and becomes a refinement, and in the next pass each `await` lets it hold anything that is ever written to it.
import { FALSE } from "../../smt/term.js";
import type { Task } from "../control/stack.js";
import type { Unjoined } from "../control/state.js";
import { type Machine, REGIONS } from "../machine.js";
import type { Address, Key } from "../values/types.js";
import { PLACES } from "./weak-updates.js";

/** As the key of a write: the object is handed to unread code. */
export const ESCAPE = Symbol("escape");

/** The tasks that what happens now may be later than the start of, innermost first. */
export function suspendedTasks(m: Machine): Task[] {
  // An `await` inside a recursion suspends the task around it.
  const tasks = m.tasks.filter((task) => !task.recursion);
  return tasks.filter((_, i) => tasks[i + 1]?.outerSuspended ?? m.state.suspended).reverse();
}

const overlapping = (m: Machine): Task[] => [...suspendedTasks(m), ...m.tasks.filter((task) => task.recursion)];

/** No task has begun since the object was made, so none can know of it yet. A loop that begins one is evaluated again. */
export const isUnshared = (m: Machine, address: Address): boolean => m.tasks.length === 0 && address >= m.latestTask;

function record(accesses: Map<Address, Set<Key>>, address: Address, key: Key): void {
  if (!accesses.get(address)?.add(key)) accesses.set(address, new Set([key]));
}

/** The calls that were taken to be awaited at once, and that `conflicts`, were not. */
export function overlap(m: Machine, conflicts: (call: Unjoined) => boolean = () => true): void {
  for (const call of m.state.unjoined) {
    if (conflicts(call) && m.simplify(call.when) !== FALSE) m.refinements.add(m.refinements.concurrent, call.site);
  }
}

export function noteRead(m: Machine, address: Address, key: Key): void {
  if (m.state.unjoined.length > 0) overlap(m, ({ writes }) => writes.has(address));
  if (m.tasks.length > 0) for (const task of overlapping(m)) record(task.reads, address, key);
}

/** Nothing writes to the frozen region, and every read of the shared one is arbitrary anyway. */
export function noteRegionRead(m: Machine, region: Address, key: Key): void {
  if (region !== REGIONS.frozen && region !== REGIONS.shared) noteRead(m, region < 0 ? REGIONS.outside : region, key);
}

function contest(m: Machine, site: string | undefined, key: Key): void {
  if (site === undefined) return;
  if (key === ESCAPE) m.refinements.addEscape(site);
  else m.refinements.addWrite(site, key, []);
}

export function noteWrite(m: Machine, address: Address, key: Key): void {
  m.writeLog.push(address);
  if (m.state.unjoined.length > 0) overlap(m, ({ end }) => address < end);
  for (const task of m.tasks) task.touched.add(address);
  for (const task of overlapping(m)) record(task.writes, address, key);
  const watch = m.watched.get(address);
  if (!watch) return;
  const broad = typeof key === "symbol" || watch.keys.has(PLACES.anyName);
  if (watch.keys.has(key) || (broad && watch.keys.size > 0)) contest(m, m.peek(address)?.site, key);
  for (const site of watch.through) m.refinements.addEscape(site);
}

export function watch(m: Machine, address: Address): { keys: Set<Key>; through: Set<string> } {
  if (!m.watched.has(address)) m.watched.set(address, { keys: new Set(), through: new Set() });
  return m.watched.get(address)!;
}

/** `visible` says which objects code outside the task can get at before the task has ended. */
export function endTask(m: Machine, task: Task, visible: (address: Address) => boolean): void {
  for (const [address, keys] of task.reads) {
    if (visible(address)) for (const key of keys) watch(m, address).keys.add(key);
  }
  for (const [address, keys] of task.writes) {
    if (visible(address)) for (const key of keys) contest(m, m.peek(address)?.site, key);
  }
}
