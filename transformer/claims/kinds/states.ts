// `onReturn` and `onExit`: which values a key may hold when the entry ends.
//
// Sound because a write is taken to be in force, whether or not its call succeeded, unless a later write to the same
// key is known to have started after it settled and to have succeeded before the end.
import { Path } from "../../evaluate/control/path.js";
import { keyTerm, load, resolve } from "../../evaluate/data/memory.js";
import { type Claim, meaningOf, type State, WRITE } from "../../evaluate/effects/claims.js";
import type { Ending } from "../../evaluate/run.js";
import type { RecordObject, Value } from "../../evaluate/values/types.js";
import { known, string } from "../../evaluate/values/value.js";
import { and, any, eq, not } from "../../smt/logic.js";
import { constant, FALSE, fresh, type Term } from "../../smt/term.js";
import {
  another,
  elementsOf,
  evaluatedBefore,
  type Instance,
  itself,
  mayBeLate,
  none,
  type Occurrence,
  type Reader,
  settledBefore,
  settledBy,
  type Violation,
} from "../occurrences.js";

/** Its values are the one written and the key, as the claim's test takes them. */
export interface Write extends Occurrence {
  readonly key: Term;
}

/** The writes of one call land in no order among themselves, so only the loops around the call order them. */
function wholeCall(each: Instance): Instance {
  return { ...each, of: { ...each.of, loops: each.of.loops.slice(0, each.of.call.scope.length) } };
}

/** `broken` has a violation wherever it is not known what a call writes. */
export function writesTo(reader: Reader, state: State, broken: Violation[] = []): Write[] {
  const { m } = reader.run;
  const within = (each: Occurrence, value: Value, nested: boolean): Write[] =>
    reader
      .inspect(each.point, () => resolve(m, value))
      .flatMap(({ guard, alt }) => {
        const point = { ...each.point, path: each.point.path.assume(guard) };
        const loadable = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind !== "instance");
        const object = loadable ? reader.inspect(point, () => load(m, alt)) : undefined;
        if (object?.kind === "list" && !nested)
          return elementsOf({ ...each, point }, object.list).flatMap((item) => within(item, item.values[0]!, true));
        const [target, key, written] = [WRITE.state, WRITE.key, WRITE.value].map((name) =>
          (object as RecordObject | undefined)?.props?.get(name),
        );
        const writesState = target && meaningOf(target, "state");
        if (!writesState) broken.push({ formula: point.path.term, call: each.call });
        if (writesState?.name !== state.name) return [];
        return [{ ...each, point, values: [written!, key!], key: reader.inspect(point, () => keyTerm(m, key!)) }];
      });

  const effects = new Map(reader.calls.map(({ step }) => [step.effect.name, step.effect]));
  return [...effects.values()].flatMap((effect) =>
    (effect.sets ? reader.callsOf(effect) : []).flatMap((each) => {
      const { value, end, returns } = reader.apply(effect.sets!, each);
      broken.push({ formula: and(each.point.path.term, not(returns)), call: each.call });
      return within({ ...each, point: end }, value, false);
    }),
  );
}

export function stateViolations(reader: Reader, claim: Claim & { kind: "onReturn" | "onExit" }): Violation[] {
  const { m, returns, throws } = reader.run;
  const violations: Violation[] = [];
  const writes = writesTo(reader, claim.state, violations);
  const toKey = (each: Instance, key: Term): Term => eq(each.rename((each.of as Write).key), key);
  const landed = (each: Instance, key: Term, ending: Ending): Term =>
    and(toKey(each, key), each.rename(each.of.call.succeeds), settledBy(each, ending));

  /** That the write to the key which started last is not one that is known to have thrown. */
  const latestDidNotThrow = (key: Term): Term =>
    any(
      writes.map(another).map((latest) => {
        const threw = and(not(latest.rename(latest.of.call.succeeds)), settledBy(latest, throws));
        const later = (each: Instance): Term =>
          mayBeLate(latest.of) ? FALSE : and(toKey(each, key), evaluatedBefore(latest, each, false));
        return and(latest.reached, toKey(latest, key), not(threw), none(writes, [latest], later));
      }),
    );

  const anyKey = m.mode.script ? constant("any other key") : fresh("key", "String", []);
  const start = { path: new Path(), scope: [], heap: m.initialHeap, span: m.span };
  const initiallyFails = not(
    reader.apply(claim.test, { point: start, values: [claim.state.initial, string(anyKey)] }).holds,
  );
  const endings = claim.kind === "onExit" ? (["returns", "throws"] as const) : (["returns"] as const);
  for (const ending of endings) {
    const end = ending === "returns" ? returns : throws;
    const noteOf = (values: readonly Value[]) => (): string => {
      const [value, key] = values.map((each) => JSON.stringify(known(each)?.value));
      return `${claim.state.name} of ${key} may be ${value}`;
    };
    if (initiallyFails !== FALSE) {
      const untouched = none(writes, [], (each) => landed(each, keyTerm(m, string(anyKey)), end));
      violations.push({
        formula: and(end.reached, initiallyFails, untouched),
        ending,
        note: noteOf([claim.state.initial, string(anyKey)]),
      });
    }
    for (const write of writes) {
      const fails = not(reader.apply(claim.test, write).holds);
      if (fails === FALSE) continue;
      const own = itself(write);
      const stands = none(writes, [own], (each) =>
        each.of.call === write.call && write.call.scope.length === 0
          ? FALSE
          : and(landed(each, write.key, end), settledBefore(wholeCall(own), wholeCall(each))),
      );
      const exempt = ending === "throws" ? latestDidNotThrow(write.key) : constant(true);
      violations.push({
        formula: and(end.reached, own.reached, fails, stands, exempt),
        call: write.call,
        ending,
        note: noteOf(write.values),
      });
    }
  }
  return violations;
}
