// `onReturn` and `onExit`: which values a key may hold when the entry ends.
//
// Sound because a write is taken to be in force, whether or not its call succeeded, unless a later write to the same
// key is known to have started after it settled and to have succeeded before the end.
import { keyTerm, load, resolve } from "../../evaluate/data/memory.js";
import { meaningOf, type State, WRITE } from "../../evaluate/effects/claims.js";
import type { Ending } from "../../evaluate/trace.js";
import type { RecordObject, Value } from "../../evaluate/values/types.js";
import { known, string } from "../../evaluate/values/value.js";
import { and, any, eq, not } from "../../smt/logic.js";
import { constant, FALSE, fresh, type Term } from "../../smt/term.js";
import { arbitraryEntryOf, beforeTheRun, readerOf } from "../arbitrary.js";
import type { Claim, Kind } from "../claim.js";
import {
  another,
  elementsOf,
  evaluatedBefore,
  type Instance,
  itself,
  mayBeLate,
  noneOf,
  type Occurrence,
  settledBefore,
  settledBy,
  type Violation,
} from "../occurrences.js";
import type { Reader } from "../reader.js";
import { clauseFor } from "../wording.js";

/** Its values are the one written and the key, as the claim's test takes them. */
interface Write extends Occurrence {
  readonly key: Term;
}

/** The writes of one call land in no order among themselves, so only the loops around the call order them. */
function wholeCall(each: Instance): Instance {
  return { ...each, of: { ...each.of, loops: each.of.loops.slice(0, each.of.call.scope.length) } };
}

/** `broken` has a violation wherever it is not known what a call writes. */
function writesTo(reader: Reader, state: State, broken: Violation[] = []): Write[] {
  const { m } = reader;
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

type Endings = readonly ("returns" | "throws")[];

function violationsOf(reader: Reader, state: State, test: Value, endings: Endings): Violation[] {
  const { m, trace } = reader;
  const { returns, throws } = trace;
  const violations: Violation[] = [];
  const writes = writesTo(reader, state, violations);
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
        return and(latest.reached, toKey(latest, key), not(threw), noneOf(writes, [latest], later));
      }),
    );

  const anyKey = m.mode.script ? constant("any other key") : fresh("key", "String", []);
  const initiallyFails = not(
    reader.apply(test, { point: beforeTheRun(m), values: [state.initial, string(anyKey)] }).holds,
  );
  for (const ending of endings) {
    const end = ending === "returns" ? returns : throws;
    const noteOf = (values: readonly Value[]) => (): string => {
      const [value, key] = values.map((each) => JSON.stringify(known(each)?.value));
      return `${state.name} of ${key} may be ${value}`;
    };
    if (initiallyFails !== FALSE) {
      const untouched = noneOf(writes, [], (each) => landed(each, keyTerm(m, string(anyKey)), end));
      violations.push({
        formula: and(end.reached, initiallyFails, untouched),
        ending,
        note: noteOf([state.initial, string(anyKey)]),
      });
    }
    for (const write of writes) {
      const fails = not(reader.apply(test, write).holds);
      if (fails === FALSE) continue;
      const own = itself(write);
      const stands = noneOf(writes, [own], (each) =>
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

function stateClaim(state: State, test: Value, endings: Endings): Claim {
  const anyEntry = (reader: Reader): { values: Value[]; holds: Term } => {
    const values = arbitraryEntryOf(state);
    return { values, holds: reader.apply(test, { point: beforeTheRun(reader.m), values }).holds };
  };
  return {
    effects: [],
    state,
    predicates: [test],
    needsReturn: !endings.includes("throws"),
    range: (reader) => writesTo(reader, state),
    matters: ({ reader }) => not(anyEntry(reader).holds),
    breaches: (reader) => ({ violations: violationsOf(reader, state, test, endings) }),
    says(m) {
      const { values, holds } = anyEntry(readerOf(m, []));
      const clause = clauseFor(m, values, test, holds);
      return `When the entry ${endings.join(" or ")}, for each key of ${state.name} that this run writes, ${clause}`;
    },
  };
}

export const onReturn: Kind<"state"> = (state, test) => stateClaim(state, test, ["returns"]);
export const onExit: Kind<"state"> = (state, test) => stateClaim(state, test, ["returns", "throws"]);
