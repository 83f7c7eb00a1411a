// Asynchronous calls and `await`.
//
// A call is evaluated to its end when it is made, and its promise holds its whole future. Sound because whatever
// another task could change in the meantime is found (data/races.ts) and made arbitrary at each `await`, and because
// nothing is assumed of the order of two tasks but what their `await`s impose on the times.
import { le } from "../../smt/arithmetic.js";
import { and, not, or } from "../../smt/logic.js";
import { constant, define, FALSE, numberOf, type Term, TRUE } from "../../smt/term.js";
import { escape, markEscaped, nextHavoc } from "../data/escape.js";
import { weakUpdateRegion } from "../data/memory.js";
import { endTask, isUnshared, overlap } from "../data/races.js";
import { reach } from "../data/reach.js";
import { weaklyUpdated } from "../data/weak-updates.js";
import { type Machine, REGIONS } from "../machine.js";
import type { Pause } from "../trace.js";
import { contentsOf } from "../values/objects.js";
import type { Address, Pending, Value } from "../values/types.js";
import { NOTHING, only } from "../values/value.js";
import type { Heap } from "./heap.js";
import { stallIf } from "./loops.js";
import { rewind } from "./rewind.js";
import { numbersChangedSince } from "./shared-numbers.js";
import type { Task } from "./stack.js";
import { joinAll, type Outcome, type State } from "./state.js";

/** Other tasks may have run. `stopped` is the state that they would have found. */
export function interleave(m: Machine, stopped = m.state, resumes: Pause["resumes"] = "caller"): void {
  nextHavoc(m);
  const versions = new Map<Address, Term>();
  const handedOver: Value[] = [];
  for (const address of m.raced.keys()) {
    const object = m.state.heap.get(address);
    if (!object || isUnshared(m, address)) continue;
    const { weakUpdates, escapes } = m.refinements.interference.get(object.site)!;
    m.writeLog.push(address);
    if (object.kind === "region") weakUpdateRegion(m, address, weakUpdates);
    else {
      versions.set(address, m.handle());
      m.put(address, weaklyUpdated(object, weakUpdates, versions.get(address)!, REGIONS.frozen));
    }
    if (!escapes) continue;
    if (object.escaped !== TRUE) handedOver.push(...contentsOf(object));
    for (const each of reach(m, contentsOf(object)).addresses.add(address)) markEscaped(m, each);
  }
  // The code that hands them over may no longer see their functions, since it comes after this.
  escape(m, ...handedOver);
  recordPause(m, stopped, resumes, versions);
}

function recordPause(
  m: Machine,
  { path, heap }: State,
  resumes: Pause["resumes"],
  versions?: ReadonlyMap<Address, Term>,
): void {
  if (m.refinements.interference.size === 0 || !m.alive) return;
  const [changed, shared] = [[...(versions?.keys() ?? [])], numbersChangedSince(m, heap, versions)];
  m.trace.push({ kind: "pause", stopped: path, resumes, isInTask: m.tasks.length > 0, changed, shared, ...m.here() });
}

/** The code stops here for good, but other tasks may go on from what it leaves. */
export function stop(m: Machine): void {
  if ([...m.raced.keys()].some((address) => m.state.heap.get(address))) recordPause(m, m.state, "none");
}

/** A time no earlier than any of these. A replay takes the first that it can. */
export function laterThan(m: Machine, ...times: Term[]): Term {
  const known = times.map(numberOf);
  if (m.mode.script && known.every((time) => time !== undefined)) return constant(Math.max(...known) + 1);
  const time = m.fresh("time", "Real");
  define(time, and(...times.map((earlier) => not(le(time, earlier)))));
  return time;
}

export function suspend(m: Machine, ...until: Term[]): void {
  overlap(m);
  m.count.awaits++;
  m.update({ time: laterThan(m, m.state.time, ...until), suspended: true });
  interleave(m, m.state, "itself");
}

/** Records that the current task waits for those behind a promise. */
export function own(m: Machine, { tasks }: Pending): void {
  const by = m.tasks.findLast((task) => !task.recursion)?.site;
  if (tasks.length > 0 && m.alive) m.trace.push({ kind: "join", tasks, by, ...m.here() });
}

/** The current task never goes on. */
export function waitForever(m: Machine): void {
  m.count.awaits++;
  m.update({ suspended: true });
  stallIf(m, () => TRUE);
  stop(m);
  m.narrow(FALSE);
}

export function awaitPromise(m: Machine, promise: Pending): Value {
  const joined = m.state.unjoined.filter((call) => call.promise === promise.identity);
  m.update({ unjoined: m.state.unjoined.filter((call) => !joined.includes(call)) });
  // What the call did is not to be seen before whatever now awaits it is itself awaited.
  for (const { writes } of joined) m.writeLog.push(...writes);
  own(m, promise);
  overlap(m);
  m.branch(not(promise.settles), () => waitForever(m));
  if (!m.alive) return NOTHING;
  suspend(m, promise.time);
  return m.branch(
    promise.fulfils,
    () => promise.value,
    () => m.jump({ kind: "throw", value: promise.error }),
  );
}

/** Evaluates a call's body, and says how it may end, relative to the path on which it began. */
function settle(m: Machine, body: () => Value, stalls: boolean): { promise: Pending; ends: Outcome[] } {
  const { path, time } = m.state;
  const identity = m.identity();
  const { normal, jumps } = m.intercept((jump) => jump.kind === "throw" || (stalls && jump.kind === "stall"), body);
  const thrown = joinAll(jumps.filter((jump) => jump.kind === "throw"));
  const settled = [...(thrown ? [thrown] : []), normal];
  const fulfils = normal.state.path.since(path);
  const promise: Pending = {
    kind: "promise",
    identity,
    settles: stalls ? or(fulfils, thrown?.state.path.since(path) ?? FALSE) : TRUE,
    fulfils: thrown ? fulfils : TRUE,
    value: normal.value,
    error: thrown?.value ?? NOTHING,
    time: joinAll(settled)?.state.time ?? time,
    tasks: [],
  };
  return { promise, ends: [...jumps.filter((jump) => jump.kind === "stall"), ...settled] };
}

/** For a call that is awaited before anything else happens, which `Unjoined` checks. */
function inSequence(m: Machine, site: string, body: () => Value): Value {
  const [before, logged, jumps] = [{ ...m.count }, m.writeLog.length, m.jumps.length];
  const { promise, ends } = settle(m, body, false);
  m.resume(ends);
  if (m.count.awaits === before.awaits) return only(promise);
  // If it may never end, the code after it can still be reached, by not waiting for it.
  if (m.count.narrowings > before.narrowings || m.jumps.length > jumps)
    m.refinements.add(m.refinements.concurrent, site);
  const writes = new Set(m.writeLog.slice(logged));
  m.update({
    unjoined: [...m.state.unjoined, { site, promise: promise.identity, when: TRUE, writes, end: m.nextAddress }],
  });
  return only(promise);
}

export function beginTask(m: Machine, site: string, recursion: boolean): Task {
  const task: Task = {
    site,
    recursion,
    start: m.nextAddress,
    outerSuspended: m.state.suspended,
    reads: new Map(),
    writes: new Map(),
    touched: new Set(),
  };
  m.tasks.push(task);
  m.latestTask = task.start;
  return task;
}

/** Which objects code outside the task can get at, in the machine's heap. */
function visibleOutside(m: Machine, task: Task): (address: Address) => boolean {
  const roots = [...task.touched].flatMap((address) => {
    const object = address < task.start ? m.peek(address) : undefined;
    if (object?.kind === "region") return [only({ kind: "any", handle: m.state.havoc, region: address })];
    return object ? contentsOf(object) : [];
  });
  const leaked = reach(m, roots).addresses;
  return (address) => address < task.start || leaked.has(address);
}

/** Turns the machine's heap, which is that at the end of the task, into the one that its caller goes on with. */
export function finishTask(m: Machine, task: Task, before: Heap): void {
  m.tasks.pop();
  m.latestTask = m.nextAddress;
  const rewound = new Set<Address>();
  let visible = (address: Address): boolean => address < task.start;
  // An earlier value may lead to more of the task's own objects.
  let due = [...task.writes.keys()].filter(visible);
  do {
    for (const address of due) {
      rewind(m, address, task.writes.get(address)!, before);
      rewound.add(address);
    }
    visible = visibleOutside(m, task);
    due = [...task.writes.keys()].filter((address) => visible(address) && !rewound.has(address));
  } while (due.length > 0);
  endTask(m, task, (address) => visible(address) || rewound.has(address));
}

/** Notes what each list that tasks share holds now. */
function rememberLists(m: Machine): void {
  for (const address of m.raced.keys()) {
    const object = m.state.heap.get(address);
    if (object?.kind === "list" && !object.list.pool.whole && m.scope.length === 0)
      m.put(address, { ...object, list: { ...object.list, pool: { whole: object.list } } });
  }
}

function concurrently(m: Machine, site: string, body: () => Value): Value {
  overlap(m);
  rememberLists(m);
  const before = m.state;
  const { narrowings } = m.count;
  const task = beginTask(m, site, false);
  m.update({ suspended: false, unjoined: [] });
  const { promise, ends } = settle(m, body, true);
  const certain = m.count.narrowings === narrowings && ends.every((end) => !("kind" in end) || end.kind !== "stall");
  m.resume(ends);
  overlap(m);
  const atEnd = m.alive ? m.state : before;
  m.state = { ...before, heap: atEnd.heap };
  m.count.narrowings = narrowings;
  finishTask(m, task, before.heap);
  interleave(m, atEnd);
  return only({ ...promise, settles: certain ? TRUE : promise.settles, tasks: [site] });
}

/** Starts an asynchronous call that is not awaited on the spot, and returns its promise. */
export function start(m: Machine, site: string, body: () => Value): Value {
  return m.refinements.concurrent.has(site) ? concurrently(m, site, body) : inSequence(m, site, body);
}
