// A call of an adopted client's method, or of a scope: an effect with the types of that one call.
//
// Sound because the runtime holds the client to what is modelled here and in ../../prelude/adopted.ts
// (runtime/adopted/call.ts).
import { below, overlap } from "../../../../runtime/adopted/paths.js";
import { type DataType, UNKNOWN } from "../../../../runtime/data-type.js";
import type { CallTypes, GivenClient } from "../../../ir/nodes.js";
import { constant } from "../../../smt/term.js";
import { isList } from "../../builtins/arrays.js";
import { choose } from "../../builtins/native.js";
import { shapeOfType } from "../../data/declared.js";
import { unknown } from "../../data/unknown.js";
import { noteCalls } from "../../door/uses.js";
import { unknownReceiver } from "../../language/prototypes.js";
import type { Machine } from "../../machine.js";
import { PRELUDE } from "../../prelude.js";
import type { Effect } from "../../trace.js";
import { elementsOf, knownItems, listOf } from "../../values/lists.js";
import { ANY } from "../../values/shapes.js";
import type { List, Value } from "../../values/types.js";
import { literal, NOTHING, only, UNDEFINED } from "../../values/value.js";
import { register } from "../builders.js";
import { callEffect } from "../call.js";
import { type Client, type Deferred, meaningOf, token } from "../claims.js";
import { believed } from "./checks.js";
import { clientAt, lists } from "./clients.js";

const typesOfArguments = new WeakMap<List, CallTypes>();

/** The arguments of one call, marked with its types. They travel with the list, which only that callee is given. */
export function withTypes(args: List, types: CallTypes | undefined): List {
  const own = { ...args };
  if (types) typesOfArguments.set(own, types);
  return own;
}

/** A function for the prelude to call. */
const deferred = (run: Deferred["run"]): Value => token({ is: "deferred", run });

const inPrelude = (m: Machine, name: string, args: Value[], awaited: boolean): Value =>
  m.call(m.semantics.readGlobal(m, PRELUDE.exports[`adopted.${name}`]!), UNDEFINED, listOf(args), awaited);

function adoptedInTurn({ adoption, holder, name }: Client, { like, members }: GivenClient): Client {
  return clientAt(
    adoption,
    like && like.argument === undefined && holder ? below(holder.name, like.part ?? "") : `${name}()`,
    members,
  );
}

function handedBy(m: Machine, method: Client, types: CallTypes | undefined): (Client | DataType)[] {
  if (!types?.hands) return [method.holder ?? UNKNOWN, UNKNOWN, UNKNOWN];
  return types.hands.map((each) => (each.kind === "client" ? adoptedInTurn(method, each) : believed(m, each)));
}

const isFunction = ({ alt }: Value[number]): boolean =>
  alt.kind === "closure" || meaningOf(only(alt), "effect") !== undefined;

export function callClient(m: Machine, method: Client, list: List, awaited: boolean): Value {
  const { adoption, name } = method;
  if (!method.effect) return m.refuse(`a call of ${name}, which is not a method`, "Call one of the methods in it.");
  // No other effect may have its name.
  const { span } = m;
  m.span = adoption.span;
  register(m, "effect", literal(name), adoption.trusted);
  m.span = span;
  if (!m.alive) return NOTHING;

  if (adoption.outsideRuns) m.assumptions.add(`code outside any run may call ${adoption.name} too (outsideRuns)`);
  const types = typesOfArguments.get(list);
  const items = knownItems(list) ?? [];
  const isScope = lists(adoption.scopes, name);
  // It would call back a function of the caller's, which is taken for data here.
  if (isScope) noteCalls(m, elementsOf(list));
  const callbackAt = items.findIndex((item) => item.some(isFunction));
  if (callbackAt >= 0 && !isScope) {
    const instead =
      "Hand it only data. If it calls back before it settles, and a known number of times, list it under `scopes` where the client is adopted.";
    return m.refuse(`a function in an argument of ${name}`, instead);
  }
  const handed = isScope && callbackAt >= 0 ? handedBy(m, method, types) : undefined;
  const reboundAt = types?.gives?.like?.argument ?? -1;
  const rebound = meaningOf(items[reboundAt] ?? [], "client");
  const gives = rebound ?? (types?.gives && adoptedInTurn(method, types.gives));
  const effect: Effect = {
    ...method.effect,
    ...(types && { params: believed(m, types.params), result: believed(m, types.result), async: types.async }),
    adopted: {
      gives: gives?.name,
      hands: handed?.map((each) => ("is" in each ? each.name : each)),
      updates: types?.updates,
      callbackAt,
      outsideRuns: adoption.outsideRuns ? adoption.name : undefined,
    },
  };
  if (handed) return callScope(m, method, effect, items, callbackAt, handed, awaited);
  if (isScope && items[0]?.every(({ alt }) => isList(m, alt))) {
    const call = callEffect(m, effect, listOf(items.with(0, m.newList(listOf([])))), false);
    return m.alive ? inPrelude(m, "batch", [call, items[0]], awaited) : NOTHING;
  }
  const result = callEffect(m, effect, rebound ? listOf(items.with(reboundAt, UNDEFINED)) : list, awaited && !gives);
  const updated = types?.updates === undefined ? undefined : items[types.updates];
  if (updated && m.alive) update(m, updated, types!.result.kind === "unknown" ? effect.params : effect.result);
  return gives && m.alive ? token(gives) : result;
}

/** The names of the data that objects of the type, or its elements, may hold. */
function fieldsOf(type: DataType): string[] {
  if (type.kind === "object") return type.properties.flatMap((each) => (each.type.kind === "opaque" ? [] : each.name));
  if (type.kind === "array" || type.kind === "recursive") return fieldsOf("body" in type ? type.body : type.element);
  return type.kind === "union"
    ? type.of.flatMap(fieldsOf)
    : type.kind === "tuple"
      ? type.elements.flatMap(fieldsOf)
      : [];
}

function update(m: Machine, target: Value, type: DataType): void {
  const keys = m.newList(listOf([...new Set(fieldsOf(type))].map(literal)));
  const why = "where the client may update its argument";
  const updated = (): Value => unknown(ANY, m.lose(m.handle(), why), m.allocateRegion(`update ${m.site()}`));
  const anything = deferred(() => choose(m, ANY, updated, []));
  inPrelude(m, "update", [target, keys, anything], false);
}

function callScope(
  m: Machine,
  { adoption, name }: Client,
  effect: Effect,
  items: readonly Value[],
  callbackAt: number,
  handed: readonly (Client | DataType)[],
  awaited: boolean,
): Value {
  const times = adoption.effects.find(({ path }) => overlap(path, name))?.times ?? 1;
  const received = (each: Client | DataType): Value => {
    if ("is" in each) return token(each);
    const shape = shapeOfType(each);
    const given = (): Value => {
      const [handle, region] = [m.handle(), m.allocateRegion(`handed ${m.site()}`)];
      m.reads.ofClients.add(region);
      return unknown(shape, handle, region);
    };
    return choose(m, shape, given);
  };
  const call = callEffect(m, effect, listOf(items.with(callbackAt, UNDEFINED)), false);
  const run = (as: "scope" | "scopeAtOnce"): Value => {
    const callBack = deferred(() =>
      m.call(items[callbackAt]!, unknownReceiver(m), listOf(handed.map(received)), as === "scope"),
    );
    const limits = [literal(times), literal(lists(adoption.transactions, name))];
    return inPrelude(m, as, [call, callBack, ...limits], awaited);
  };
  const isAsync = effect.async === "maybe" && m.mode.rounds === undefined ? m.coin() : constant(effect.async !== "no");
  return m.branch(
    isAsync,
    () => run("scope"),
    () => run("scopeAtOnce"),
  );
}
