// Code that runs as a module loads, and what a run may assume of the settings that it read.
//
// Sound because a run that reads a constant comes after its initialiser has ended normally, and after the checks that
// stand beside it, as long as nothing in between could have started a run.
import type { Expr, GlobalId, Span } from "../../ir/nodes.js";
import { someSpan } from "../../ir/walk.js";
import { reachable } from "../../reachable.js";
import { all, and } from "../../smt/logic.js";
import { type Term, TRUE } from "../../smt/term.js";
import { Path } from "../control/path.js";
import { reach } from "../data/reach.js";
import type { Load } from "../load.js";
import { type Machine, WHILE_LOADING } from "../machine.js";
import { type Gap, locate, stepsOfKind } from "../trace.js";
import { ENVIRONMENT, SETTINGS } from "../values/platform.js";
import type { Alt, Value } from "../values/types.js";
import { only } from "../values/value.js";
import { newFrame } from "./functions.js";

export interface Loaded {
  value: Value | undefined;
  gaps: Gap[];
  load: Load;
}

const isSettings = (alt: Alt): boolean => alt.kind === "data" && alt.shape.origin === SETTINGS.origin;

/** Evaluates code that runs once, before any run, at `during`. What it allocates never changes afterwards. */
export function beforeAnyRun(m: Machine, body: () => Value, during?: Span): Loaded {
  let loaded!: Loaded;
  m.globalReads.during(during, () => (loaded = evaluateAside(m, body)).value);
  return loaded;
}

function evaluateAside(m: Machine, body: () => Value): Loaded {
  const point = { path: new Path(), heap: m.initialHeap, scope: [], span: m.span };
  const outer = m.loading;
  const load: Load = { mentions: new Set(), readsEnvironment: false, ends: TRUE, undisturbed: false, waits: false };
  m.loading = load;
  const { result, end, trace } = m.aside(point, WHILE_LOADING, () => {
    load.havoc = m.state.havoc;
    const { awaits } = m.count;
    const value = body();
    load.waits = m.count.awaits > awaits;
    // Such as the result of `process.env.valueOf()`, through which a run could read without being seen.
    const leaks = load.readsEnvironment && [...reach(m, [value]).alts].some(isSettings);
    return leaks ? only({ ...ENVIRONMENT, is: undefined, construct: "a constant that holds `process.env`" }) : value;
  });
  m.loading = outer;
  const gaps = stepsOfKind(locate(trace), "gap").map(({ step }) => step);
  if (gaps.length > 0 || end.path === Path.DEAD) return { value: undefined, gaps, load };
  for (const address of point.heap.differences(end.heap)) {
    if (!point.heap.get(address)) m.statics.set(address, end.heap.get(address)!);
  }
  return { value: result, gaps, load: { ...load, ends: end.path.term, undisturbed: end.havoc === load.havoc } };
}

/** How a neighbour of a declaration ran, if it could be followed. With `havoc`, it finds the world as it was then. */
function neighbour(m: Machine, statement: Expr, havoc?: Term): Load | undefined {
  const run = (): Value => {
    if (havoc) m.update({ havoc: (m.loading!.havoc = havoc) });
    return m.semantics.evaluate(m, statement, newFrame());
  };
  const { value, load } = beforeAnyRun(m, run, statement.kind === "global" ? undefined : someSpan(statement));
  if (statement.kind === "global") {
    const declared = m.loads.get(statement.id);
    return declared && { ...declared, ends: TRUE };
  }
  return value && { ...load, havoc };
}

/** That the checks around a constant were passed. Each list stops at a statement that could come between. */
function checked(m: Machine, id: GlobalId, own: Load): Term {
  const { before = [], after = [] } = m.program.global(id).checks ?? {};
  const passed: Term[] = [];
  for (const statement of own.readsEnvironment ? before : []) {
    const load = neighbour(m, statement, own.havoc);
    if (!load?.undisturbed || load.waits) break;
    passed.push(load.ends);
  }
  for (const statement of after) {
    const load = neighbour(m, statement);
    if (!load || load.waits) break;
    passed.push(load.ends);
  }
  return all(passed);
}

/** The constants that `id` was worked out from, itself included, and that depend on the environment. */
function settingsBehind(m: Machine, id: GlobalId): GlobalId[] {
  const behind = reachable([id], (each) => m.loads.get(each)?.mentions ?? []);
  return [...behind].filter((each) => m.loads.get(each)?.isSetting);
}

/** Records how a constant got its value. */
export function noteLoaded(m: Machine, id: GlobalId, load: Load): void {
  const isSetting = load.readsEnvironment || [...load.mentions].some((other) => m.loads.get(other)?.isSetting);
  m.loads.set(id, { ...load, isSetting });
}

/** For a read of the constant `id`: a run that makes one knows that its module got past its own checks. */
export function assumeLoaded(m: Machine, id: GlobalId): void {
  if (m.effectsForbidden === WHILE_LOADING) return void m.loading!.mentions.add(id);
  // A predicate is asked whether it holds, and would count the runs that are left out here as failing it.
  if (m.effectsForbidden !== undefined || !m.loads.get(id)?.isSetting) return;
  for (const setting of settingsBehind(m, id)) {
    const load = m.loads.get(setting)!;
    load.known ??= and(load.ends, checked(m, setting, load));
    m.update({ path: m.state.path.assume(load.known) });
    const { file } = m.program.global(setting).span;
    m.assumptions.add(
      `${file} has finished loading, and what it read from the environment then is no call of this run`,
    );
  }
}
