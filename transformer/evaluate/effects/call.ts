// A call of an effect: it is recorded, and may throw at once, reject later, or give any result of its type that
// meets its `ensures`.
//
// Sound because the body is never assumed to do more than that. `ensures` is a fact about calls that succeed, so
// one that cannot hold only means that the call always fails, which the vacuity check then reports.
import { offset } from "../../smt/arithmetic.js";
import { and, implies, ite, not } from "../../smt/logic.js";
import { constant, define, FALSE, type Term, TRUE } from "../../smt/term.js";
import { laterThan } from "../control/tasks.js";
import { copyOf } from "../data/copy.js";
import { shapeOfType } from "../data/declared.js";
import { nextHavoc } from "../data/escape.js";
import { overlap, suspendedTasks } from "../data/races.js";
import { unknown } from "../data/unknown.js";
import { inspect } from "../language/hooks.js";
import { type Machine, REGIONS } from "../machine.js";
import type { Call, Effect } from "../trace.js";
import { knownItems, listOf } from "../values/lists.js";
import type { List, RecordObject, Value } from "../values/types.js";
import { merge, NOTHING, only, sole, UNDEFINED } from "../values/value.js";
import { lostMember } from "./crossing.js";
import { evaluateAt } from "./predicates.js";

/** In a replay, an asynchronous effect outlasts any chain of turns that waits for none. */
const REPLAY_LATENCY = 1000;

interface Outcome {
  started: Term;
  succeeds: Term;
  /** What claims see, and what the caller gets. */
  kept: Value;
  given: Value;
  latency?: number;
}

function anyOutcome(m: Machine, effect: Effect, atOnce: boolean): Outcome {
  const shape = shapeOfType(effect.result);
  const handle = m.handle();
  const succeeds = m.fresh("succeeds", "Bool");
  const started = atOnce ? TRUE : m.fresh("started", "Bool");
  define(succeeds, implies(succeeds, started));
  const holdsObjects = shape.some((part) => part.kind === "object" || part.kind === "any");
  const region = holdsObjects ? m.allocateRegion(`result ${m.site()}`) : REGIONS.frozen;
  if (effect.adopted && holdsObjects) m.reads.ofClients.add(region);
  return { started, succeeds, kept: unknown(shape, handle, REGIONS.frozen), given: unknown(shape, handle, region) };
}

function scriptedOutcome(m: Machine, { name, result: type }: Effect, args: readonly Value[]): Outcome {
  const { outcome, result, latency } = m.mode.script!.call(m, m.site(), shapeOfType(type), { name, args });
  const kept = copyOf(m, result, { reject: () => {} });
  const [started, succeeds] = [constant(outcome !== "throws"), constant(outcome === "returns")];
  return { started, succeeds, kept, given: result, latency };
}

function settlingTime(m: Machine, effect: Effect, latency = 1): Term {
  const { time } = m.state;
  if (!m.mode.script || effect.async === "no") return laterThan(m, time);
  return m.schedule?.reserve(latency) ?? laterThan(m, offset(time, REPLAY_LATENCY));
}

/** Where its type allows both, a search for one run takes it to. */
function givesPromise(m: Machine, effect: Effect): Term {
  if (effect.async !== "maybe") return constant(effect.async === "yes");
  return m.mode.rounds === undefined ? m.coin() : TRUE;
}

/** A client may be handed one to name a table by. */
function isClass(m: Machine, value: Value): boolean {
  const alt = sole(value);
  return alt?.kind === "ref" && (m.peek(alt.address) as RecordObject).class !== undefined;
}

/** A call that a helper of the effect's own layer makes is reported where the program calls that helper. */
function throughHelper(m: Machine, { span: { file } }: Effect): Partial<Pick<Call, "span" | "isIndirect">> {
  const caller = m.span.file === file ? m.activations.findLast(({ from }) => from && from.file !== file) : undefined;
  return caller ? { span: caller.from, isIndirect: true } : {};
}

export function callEffect(m: Machine, effect: Effect, list: List, awaited: boolean): Value {
  const { name } = effect;
  if (m.effectsForbidden) {
    return m.refuse(
      `a call of ${name} ${m.effectsForbidden}`,
      "Call effects from the entry's own code, and hand over only data.",
    );
  }
  const items = knownItems(list);
  if (!items) return m.refuse(`a call of ${name} with an unknown number of arguments`, "Pass each argument by itself.");
  const reject = (what: string): void =>
    void m.refuse(`${what} in an argument of ${name}`, "An effect takes plain data only.");
  // A client's copy keeps its class, so the client may run its getters and conversions.
  if (effect.adopted)
    inspect(
      m,
      items.filter((item) => !isClass(m, item)),
    );
  const args = items.map((item) =>
    effect.adopted && isClass(m, item)
      ? item
      : copyOf(m, item, { attached: true, keepsClasses: !!effect.adopted, reject }),
  );
  if (!m.alive) return NOTHING;
  const lost = effect.adopted ? undefined : lostMember(effect.params, items.length);
  if (lost) {
    return m.refuse(
      `a call of ${name}, whose type needs \`${lost}\`, which no copy of an argument has`,
      "An effect takes plain data only. Declare the fields that its body needs, and pass those.",
    );
  }
  overlap(m);

  const isAsync = givesPromise(m, effect);
  // To a caller that awaits it, throwing at once is as rejecting is.
  const { started, succeeds, kept, given, latency } = m.mode.script
    ? scriptedOutcome(m, effect, args)
    : anyOutcome(m, effect, awaited || effect.async === "no");
  const point = m.here();
  let ensured = TRUE;
  if (effect.ensures && succeeds.value !== false) {
    const { holds, gaps } = evaluateAt(m, point, () => m.call(effect.ensures!, UNDEFINED, listOf([kept, ...args])));
    m.trace.push(...gaps);
    ensured = holds;
    if (!m.mode.script) define(succeeds, implies(and(point.path.term, succeeds), holds));
  }
  const { time } = m.state;
  const settled = ite(started, settlingTime(m, effect, latency), time);
  const blocks = (awaited || effect.async === "no") && m.tasks.length === 0;
  const deferredIn = suspendedTasks(m)[0]?.site;
  m.trace.push({
    kind: "call",
    ...point,
    ...throughHelper(m, effect),
    effect,
    site: m.site(),
    args,
    result: kept,
    started,
    succeeds,
    ensured,
    time,
    settled,
    blocks,
    deferredIn,
  });

  // No run has this result. On a schedule, nothing that comes before it is still to be evaluated.
  if (m.schedule && ensured !== TRUE) m.narrow(FALSE);

  // Its body begins at once, and may change what is outside the run.
  nextHavoc(m);

  const later = (): Value => {
    m.failIf(not(started));
    const error = merge(succeeds, NOTHING, m.someError());
    return only({
      kind: "promise",
      identity: m.identity(),
      settles: TRUE,
      fulfils: succeeds,
      value: given,
      error,
      time: settled,
      tasks: [],
    });
  };
  const now = (): Value => {
    m.update({ time: settled });
    m.failIf(not(succeeds));
    return given;
  };
  return m.branch(isAsync, later, now);
}
