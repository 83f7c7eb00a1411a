// The core of Set and Map, over ../values/tables.ts. Their constructors and iterators are in the prelude.
import { and, not } from "../../smt/logic.js";
import { type Term, TRUE } from "../../smt/term.js";
import { cases, keyTerm, load, store } from "../data/memory.js";
import { newTable } from "../data/native.js";
import { expand } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import { isPlain } from "../language/convert.js";
import type { Machine } from "../machine.js";
import { elementsOf, mapList } from "../values/lists.js";
import { emptyTable, hasKey, valueAt, withEntry, withoutEntry } from "../values/tables.js";
import type { TableObject, Value } from "../values/types.js";
import { boolean, fillHole, HOLE, known, literal, only, UNDEFINED, when } from "../values/value.js";
import { type Invocation, type Native, type Natives, under } from "./native.js";

/** `become` gives the table new contents, and names the key and the value that are new to it. */
type Method = (
  m: Machine,
  table: TableObject,
  call: Invocation,
  become: (table: TableObject, key?: Value, value?: Value) => void,
) => Value;

const onTable =
  (of: "Set" | "Map", method: Method): Native =>
  (m, call) =>
    cases(m, call.self, (alt) => {
      const isTable = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind === "table");
      const table = isTable ? load(m, alt) : undefined;
      if (!isTable || table?.kind !== "table" || table.of !== of)
        return m.refuse(`a ${of} method on something that may not be a ${of}`, `Call it on the ${of} itself.`);
      return method(m, table, call, (next, key = HOLE, value = HOLE) =>
        store(m, alt, next, [PLACES.keys, key], [PLACES.values, value]),
      );
    });

function put(valueOf: (call: Invocation) => Value): Method {
  return (m, table, call, become) => {
    const key = known(call.arg(0))?.value === 0 ? literal(0) : call.arg(0);
    const term = keyTerm(m, key);
    become(withEntry(table, term, m.simplify(hasKey(table, term)), key, valueOf(call)), key, valueOf(call));
    return call.self;
  };
}

/** The term for an object from outside, or for a bigint, could be any key's. It is no plain primitive's. */
function mayBeKey({ keys }: TableObject, value: Value): Term {
  const hasOthers = elementsOf(keys).some((key) => key.some(({ alt }) => alt.kind !== "hole" && !isPlain(alt)));
  return hasOthers ? TRUE : when(expand(value), ({ kind }) => kind !== "data" && kind !== "bigint");
}

const SHARED: Record<string, Method> = {
  has: (m, table, { arg }) => boolean(and(hasKey(table, keyTerm(m, arg(0))), mayBeKey(table, arg(0)))),
  delete: (m, table, { arg }, become) => {
    const key = keyTerm(m, arg(0));
    m.branch(
      not(hasKey(table, key)),
      () => {},
      () => become(withoutEntry(table, key)),
    );
    return boolean(hasKey(table, key));
  },
  clear: (_, table, __, become) => {
    become({ ...table, ...emptyTable(table.of), keys: { ...mapList(table.keys, () => HOLE), prefix: {}, pool: {} } });
    return UNDEFINED;
  },
};

const methodsOf = (of: "Set" | "Map", own: Record<string, Method>): Natives =>
  under(
    `${of}.prototype`,
    Object.fromEntries(Object.entries({ ...SHARED, ...own }).map(([name, method]) => [name, onTable(of, method)])),
  );

export const COLLECTION_NATIVES: Natives = {
  ...methodsOf("Set", { add: put(() => literal(true)) }),
  ...methodsOf("Map", {
    set: put(({ arg }) => arg(1)),
    get: (m, table, { arg }) => fillHole(valueAt(table, keyTerm(m, arg(0))), UNDEFINED),
  }),
  "<emptySet>": (m) => only(newTable(m, "Set")),
  "<emptyMap>": (m) => only(newTable(m, "Map")),
};
