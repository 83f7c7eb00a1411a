// Adopted clients and scopes, as values: each object and method in one is a token that knows its path.
//
// Sound because the runtime names a call by the same path (runtime/adopted/client.ts), and anything but a known
// method, or an object on the way to one, is refused.
import { below, clashAmong, nameOfMethods, overlap } from "../../../../runtime/adopted/paths.js";
import { UNKNOWN } from "../../../../runtime/data-type.js";
import { leadsToMethod } from "../../../ir/members.js";
import type { AdoptExpr, Members } from "../../../ir/nodes.js";
import type { Machine } from "../../machine.js";
import type { Effect } from "../../trace.js";
import type { Key, Value } from "../../values/types.js";
import { known, knownText, literal, only, sole, UNDEFINED, when } from "../../values/value.js";
import { entriesOf, itemsOf, malformed, need, option, orMalformed, register, specOf } from "../builders.js";
import { type Adoption, type Client, meaningOf, token } from "../claims.js";

/** What claims are worded and probed against. A call has types of its own. */
const ANY_CALL: Pick<Effect, "params" | "result" | "async"> = {
  params: { kind: "tuple", elements: [UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN], required: 0, rest: UNKNOWN },
  result: UNKNOWN,
  async: "maybe",
};

export const lists = (paths: readonly string[], name: string): boolean => paths.some((path) => overlap(path, name));

function effectAt(adoption: Adoption, name: string): Effect {
  const { trusted, policies, span } = adoption;
  const spec = adoption.effects.find(({ path }) => overlap(path, name))?.spec;
  const benign = spec?.benign === true || lists(adoption.benign, name);
  return { is: "effect", name, ...ANY_CALL, trusted, policies, span, identifiers: [], ...spec, benign };
}

export function clientAt(adoption: Adoption, name: string, members: Members, index = 0, holder?: Client): Client {
  const effect = members[index]!.callable ? effectAt(adoption, name) : undefined;
  return { is: "client", name, adoption, members, index, holder, effect };
}

function partOf(client: Client, key: string): Client | undefined {
  const { adoption, name, members, index } = client;
  const found = members[index]!.parts.find(([part]) => part === key);
  return found && clientAt(adoption, below(name, key), members, found[1], client);
}

/** Even a choice among known methods is refused: the types at the call would be those of no one of them. */
export function writtenOut(m: Machine, object: Value, key: Value): Value {
  const client = object.map(({ alt }) => meaningOf(only(alt), "client")).find(Boolean);
  if (client && !known(key) && sole(key)?.kind !== "symbol")
    m.branch(
      when(object, (alt) => !!meaningOf(only(alt), "client")),
      () => memberOf(m, client, undefined),
    );
  return key;
}

export function memberOf(m: Machine, client: Client, key: Key | undefined): Value {
  if (key === "then") return UNDEFINED;
  if (key === "effectName" && client.effect) return literal(client.name);
  if (key === undefined)
    return m.refuse(`a member of ${client.name} whose name is computed`, "Write out the path to each method.");
  const part = typeof key === "string" ? partOf(client, key) : undefined;
  if (part) return token(part);
  return m.refuse(
    `\`${String(key)}\` of ${client.name}, which the client's type does not declare as a method, or as holding any`,
    "Only call the client's methods. Read anything else in the trusted layer, and export it from there.",
  );
}

function wholePath(
  m: Machine,
  { name, members, index }: Pick<Client, "name" | "members" | "index">,
  path: string,
): string {
  if (!leadsToMethod(members, index, path.split("."))) {
    const fix = "A path is relative to the client, and `*` stands for any one part.";
    malformed(m, `No method of ${name} matches ${JSON.stringify(path)}.`, fix);
  }
  return below(name, path);
}

const textsOf = (values: readonly Value[]): string[] => values.map((each) => need(knownText(each), "constant paths"));

export function methodsOf(m: Machine, value: Value, given: readonly Value[]): Value {
  const client = need(meaningOf(value, "client"), "an adopted client");
  const relative = need(given.length > 0 ? textsOf(given) : undefined, "a path");
  const paths = relative.map((path) => wholePath(m, client, path));
  const { trusted, policies, span } = client.adoption;
  const name = nameOfMethods(client.name, relative);
  return token({ is: "effect", name, paths, ...ANY_CALL, trusted, policies, span, benign: false, identifiers: [] });
}

function constantOption<T>(m: Machine, spec: Value, key: string, valid: (value: unknown) => boolean): T | undefined {
  const value = option(m, spec, key);
  return value && (need([known(value)?.value].find(valid), `a valid, constant \`${key}\``) as T);
}

const timesOf = (m: Machine, spec: Value): number =>
  constantOption<number>(m, spec, "times", (times) => Number.isInteger(times) && (times as number) >= 1) ?? 1;

type Said = Omit<Adoption, "name" | "trusted" | "policies" | "span">;

function saidOfScope(m: Machine, name: string, spec: Value): Said {
  const isTransaction = constantOption<boolean>(m, spec, "transaction", (value) => typeof value === "boolean");
  return {
    benign: [],
    scopes: [name],
    transactions: isTransaction ? [name] : [],
    effects: [
      { path: name, spec: { ...specOf(m, UNDEFINED), benign: specOf(m, spec).benign }, times: timesOf(m, spec) },
    ],
    outsideRuns: false,
  };
}

function saidOfClient(m: Machine, name: string, members: Members, spec: Value): Said {
  const whole = (path: string): string => wholePath(m, { name, members, index: 0 }, path);
  const paths = (key: string): string[] => textsOf(itemsOf(m, option(m, spec, key))).map(whole);
  const described = entriesOf(m, option(m, spec, "effects"), "effects");
  const clash = clashAmong(described.map(([path]) => path));
  if (clash)
    malformed(m, `In the effects of ${name}, one method can match both ${clash.join(" and ")}.`, "Merge them.");
  const outsideRuns = constantOption(m, spec, "outsideRuns", (value) => value === "allow" || value === "refuse");
  return {
    benign: paths("benign"),
    scopes: [...paths("scopes"), ...paths("transactions")],
    transactions: paths("transactions"),
    effects: described.map(([path, each]) => ({ path: whole(path), spec: specOf(m, each), times: timesOf(m, each) })),
    outsideRuns: outsideRuns === "allow",
  };
}

export function declareClient(m: Machine, node: AdoptExpr, nameValue: Value, spec: Value): Value {
  return orMalformed(m, node.as, () => {
    const { members, trusted, policies, span } = node;
    const name = register(m, "effect", nameValue, trusted);
    if (!m.alive) return [];
    const said = node.as === "scope" ? saidOfScope(m, name, spec) : saidOfClient(m, name, members, spec);
    const client = clientAt({ name, trusted, policies, span, ...said }, name, members);
    return token(client.effect && node.async ? { ...client, effect: { ...client.effect, async: node.async } } : client);
  });
}
