// Where the elements came from, in a list that a loop rebuilds in each round, as in `all = all.concat(page)`.
//
// Sound by induction on rounds: an element of the list at the start of a round was in the list before the loop, or
// was put there by an earlier round from somewhere other than the list itself.
import { lt, within } from "../../smt/arithmetic.js";
import { all, and, any, eq, forall, implies, ite, not, or } from "../../smt/logic.js";
import { substitution } from "../../smt/substitute.js";
import { FALSE, fresh, type Term, variable } from "../../smt/term.js";
import { type Abstraction, tie } from "../data/describe.js";
import { inside, view } from "../data/unknown.js";
import type { Machine } from "../machine.js";
import { at } from "../values/lists.js";
import type { Alt, List, ListObject, Value } from "../values/types.js";
import { when } from "../values/value.js";

export interface Rebuilt {
  /** Names what the place holds at the start of a round. For a table, that is a function of the key. */
  readonly handle: Term;
  readonly first: Value;
  readonly head: Value;
  readonly back: Value;
  readonly counter: Term;
  /** That a round goes on to the next. */
  readonly goesOn: Term;
}

/** When an element is just one of those of the lists with these handles. */
function isCopied(alt: Alt, lists: readonly Term[], abstraction: Abstraction): Term {
  const names = ({ symbol, args: [inner] }: Term): Term => {
    if (symbol?.name === "object") return names(inner!);
    return symbol?.name === "element"
      ? any(lists.filter((list) => list.symbol === inner!.symbol).map((list) => eq(list, inner!)))
      : FALSE;
  };
  const read = ({ op, args, symbol }: Term): Term => {
    if (op === "ite") return ite(args[0]!, read(args[1]!), read(args[2]!));
    return symbol?.name === "text" ? names(args[0]!) : FALSE;
  };
  if (alt.kind === "string") return read(alt.term);
  // An object of a region that outlasts the round keeps its handle in the next list, so what was said of it still holds.
  const keepsHandle = alt.kind === "data" && (alt.shape.declared || !abstraction.forgets(alt.region));
  return keepsHandle ? names(alt.handle) : FALSE;
}

/** The machine is at the end of the round. */
export function originsOfElements(m: Machine, rebuilt: Rebuilt, abstraction: Abstraction): Term {
  const { handle, first, head, back, counter, goesOn } = rebuilt;
  const listOf = (alt: Alt): List | undefined => {
    const object =
      alt.kind === "ref"
        ? m.peek(alt.address)
        : alt.kind === "data" && alt.shape.kind === "list"
          ? view(alt)
          : undefined;
    return object?.kind === "list" ? object.list : undefined;
  };
  const carried = head.flatMap(({ guard, alt }) =>
    alt.kind === "data" && alt.shape.kind === "list" && !alt.shape.items
      ? [{ guard, data: alt, shape: alt.shape }]
      : [],
  );
  const handles = carried.map(({ data }) => data.handle);

  return all(
    carried
      .filter(({ shape }) => !shape.declared)
      .map(({ guard, data, shape }) => {
        const [index, here, there] = [variable("index"), variable("slot"), variable("source")];
        const round = fresh("round", "Int", [...handle.args, index], { low: 0, high: counter.high, roundOf: counter });
        const source = fresh("source", "Int", [...handle.args, index]);
        const among = (value: Value, counts: (element: Value) => Term): Term =>
          any(
            value.map((each) => {
              const list = listOf(each.alt);
              const element = list && at(list, there);
              return element
                ? and(
                    each.guard,
                    within(there, list.length),
                    counts(element),
                    tie(m, shape.element, here, element, abstraction),
                  )
                : FALSE;
            }),
          );
        const element = inside("element", data.handle, index);
        const before = substitution([here, there], [element, source])(among(first, () => not(FALSE)));
        const introduced = and(
          goesOn,
          among(back, (value) => not(when(value, (alt) => isCopied(alt, handles, abstraction)))),
        );
        const since = and(
          lt(round, counter),
          substitution([counter, here, there], [round, element, source])(introduced),
        );
        return implies(
          guard,
          forall(index, implies(within(index, (view(data) as ListObject).list.length), or(before, since))),
        );
      }),
  );
}
