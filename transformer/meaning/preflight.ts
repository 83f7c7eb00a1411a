// The constant identifiers that a run cannot return without passing to an effect. The runtime refuses a run over one
// that names nothing, so one that a run might avoid is left out: it is still checked at its call.
import type { Reader } from "../claims/reader.js";
import type { Call } from "../evaluate/trace.js";
import { knownText } from "../evaluate/values/value.js";
import type { Proof } from "../kernel/proof.js";
import type { Search } from "../search/search.js";
import { and, any, not } from "../smt/logic.js";
import { TRUE } from "../smt/term.js";

type Named = Proof["preflight"][number];

function constantsOf(reader: Reader, call: Call): Named[] {
  return call.effect.identifiers.flatMap(({ word, of, resolves }) => {
    const id = resolves === "known" ? knownText(reader.apply(of, { point: call, values: call.args }).value) : undefined;
    return id === undefined ? [] : [{ effect: call.effect.name, word, id }];
  });
}

function someIsMade({ trace: { returns } }: Reader, calls: readonly Call[], search: Search): boolean {
  const made = any(calls.map(({ path }) => path.term));
  if (made === TRUE) return true;
  // Of an entry that never returns, anything would be true of every run that does.
  if (returns.reached.value === false) return false;
  if (calls.some(({ path }) => returns.path?.descendsFrom(path))) return true;
  return search.quickly([and(returns.reached, not(made))]).is === "unsat";
}

export function certainIdentifiers(reader: Reader, calls: readonly Call[], search: Search): Named[] {
  const groups = new Map<string, { named: Named; calls: Call[] }>();
  // A loop of unknown length may have no round.
  for (const call of calls.filter(({ scope }) => scope.length === 0)) {
    for (const named of constantsOf(reader, call)) {
      const key = JSON.stringify(named);
      if (!groups.has(key)) groups.set(key, { named, calls: [] });
      groups.get(key)!.calls.push(call);
    }
  }
  return [...groups.values()].filter((group) => someIsMade(reader, group.calls, search)).map(({ named }) => named);
}
