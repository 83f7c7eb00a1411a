// The functions of `ts-surety`, as the prover reads them. They build descriptions (claims.ts) and run nothing.
import type { EffectExpr, Expr, Fn } from "../../ir/nodes.js";
import type { Machine } from "../machine.js";
import { knownItems } from "../values/lists.js";
import type { Key, List, Value } from "../values/types.js";
import { known, knownText, literal, NOTHING, only, sole, UNDEFINED } from "../values/value.js";
import { callClient } from "./adopted/call.js";
import { memberOf, methodsOf } from "./adopted/clients.js";
import { anEffect, given, itemsOf, malformed, need, option, orMalformed, register, specOf } from "./builders.js";
import { callEffect } from "./call.js";
import { type Factory, type Meaning, meaningOf, type Stage, type Subject, token, WRITE } from "./claims.js";
import { withOwnTypes } from "./generic.js";
import { asStated } from "./stating.js";

/** The arguments of the calls whose values nothing uses. */
export const droppedCalls = new WeakSet<List>();

export function declareEffect(m: Machine, node: EffectExpr, name: Value, spec: Value): Value {
  return orMalformed(m, "effect", () => {
    const { params, result, trusted, policies, span, isGeneric } = node;
    const described = { params, result, trusted, policies, span, isGeneric, async: node.async, ...specOf(m, spec) };
    m.span = span;
    return token({ is: "effect", name: register(m, "effect", name, trusted), ...described });
  });
}

const guardedFns = new WeakMap<Fn, Fn>();
const contractOf = (m: Machine, factory: Factory, args: readonly Value[]): Value =>
  token({ is: "contract", factory, args: args.map((arg) => asStated(m, arg)) });
const builtinContract = (m: Machine, name: string, args: readonly Value[]): Value =>
  contractOf(m, { is: "factory", name, span: m.span }, args);

type Builder = (m: Machine, args: readonly Value[], trusted: boolean) => Value;

const indirect =
  (name: string): Builder =>
  (m) =>
    malformed(m, `\`${name}\` is called through another name.`, "Call it directly, so that its types can be read.");

const FUNCTIONS: Record<string, Builder> = {
  calls: (_, [target]) => token({ is: "calls", of: [{ effect: anEffect(target!), stages: [] }] }),
  results: (_, [target]) => token({ is: "results", of: [{ effect: anEffect(target!), ofResults: true, stages: [] }] }),
  acrossRuns: (m, [account = UNDEFINED, limit = UNDEFINED, window = UNDEFINED]) =>
    claim(m, need(meaningOf(limit, "claim"), "a claim"), "acrossRuns", [
      account,
      option(m, window, "seconds") ?? UNDEFINED,
    ]),
  logged: () => token({ is: "sink", name: "logged" }),
  returned: () => token({ is: "sink", name: "returned" }),
  allOf: (_, args) =>
    token({ is: "claim", claims: args.flatMap((arg) => need(meaningOf(arg, "claim"), "a claim").claims) }),
  unconstrained: (m, args) => builtinContract(m, "unconstrained", args),
  onlyEffects: (m, args) => builtinContract(m, "onlyEffects", args),
  effect: indirect("effect"),
  adopt: indirect("adopt"),
  scope: indirect("scope"),
  methods: (m, [client = UNDEFINED, ...paths]) => methodsOf(m, client, paths),
  contract: (m, [name, build, spec = UNDEFINED], trusted) =>
    token({
      is: "factory",
      name: register(m, "contract", name!, trusted),
      build,
      span: m.span,
      says: option(m, spec, "says"),
      isMonitored: option(m, spec, "monitored") !== undefined,
    }),
  state: (m, [name, initial], trusted) => {
    need(known(initial ?? []), "a constant initial value");
    return token({ is: "state", name: register(m, "state", name!, trusted), initial: initial! });
  },
  policyFor: (m, [target, policy], trusted) => {
    const { span } = m;
    if (!trusted)
      malformed(
        m,
        "`policyFor` is called outside the trusted layers.",
        "Move it to the file that declares the effect.",
      );
    const required = itemsOf(m, option(m, policy!, "required")).map((each) =>
      need(meaningOf(each, "contract"), "a contract"),
    );
    const recommended = itemsOf(m, option(m, policy!, "recommended")).map((each) =>
      need(meaningOf(each, "factory"), "a contract"),
    );
    return token({ is: "policy", target: anEffect(target!), required, recommended, span });
  },
  guaranteed: (_, [, entry = UNDEFINED]) => {
    const alt = sole(entry);
    if (alt?.kind !== "closure") return entry;
    if (!guardedFns.has(alt.fn)) guardedFns.set(alt.fn, { ...alt.fn, guarded: true });
    return only({ ...alt, fn: guardedFns.get(alt.fn)! });
  },
};

/** The methods that lead up to a claim. */
function step(m: Machine, receiver: Meaning, name: string, args: readonly Value[]): Value | undefined {
  const [first = UNDEFINED, second = UNDEFINED] = args;
  if (receiver.is === "state" && name === "set")
    return m.newRecord(
      [
        [WRITE.state, token(receiver)],
        [WRITE.key, first],
        [WRITE.value, second],
      ],
      "write",
    );
  if ((receiver.is === "calls" || receiver.is === "groups") && (name === "count" || name === "sum")) {
    const key = receiver.is === "groups" ? receiver.key : undefined;
    return token({ is: "total", of: receiver.of, key, select: name === "sum" ? first : undefined });
  }
  if (receiver.is !== "calls" && receiver.is !== "results") return undefined;
  const { is, of } = receiver;
  const through = (stage: (source: number) => Stage): Value =>
    token({ is, of: of.map((source, i) => ({ ...source, stages: [...source.stages, stage(i)] })) });
  if (name === "where" || name === "map" || name === "flatMap") return through(() => ({ op: name, fn: first }));
  if (is !== "calls") return undefined;
  if (name === "groupBy") return token({ is: "groups", of, key: first });
  if (name === "concat")
    return token({ is, of: [...of, ...need(meaningOf(first, "calls"), "a selection of calls").of] });
  const total = { of, select: first, key: given(second) };
  return name === "running" ? through((source) => ({ op: name, fn: first, total, source })) : undefined;
}

const FLOWS = ["notDerivedFrom", "independentOf"];

function originOf(m: Machine, [given = UNDEFINED, options = UNDEFINED]: readonly Value[]): Value {
  const source = meaningOf(given, "calls")?.of ?? [{ effect: anEffect(given), stages: [] }];
  const named = option(m, options, "fields");
  const fields = named && itemsOf(m, named).map((each) => need(knownText(each), "constant names of fields"));
  need(fields?.length === 0 ? undefined : true, "at least one field");
  return token({ is: "origin", source, fields, through: itemsOf(m, option(m, options, "through")).map(anEffect) });
}

/** The entry is malformed if claims/ does not agree that this makes a claim. */
function claim(m: Machine, subject: Subject, method: string, args: readonly Value[]): Value {
  const call = { subject, method, args: FLOWS.includes(method) ? [originOf(m, args)] : args };
  m.claimCalls.push(call);
  return token({ is: "claim", claims: [call] });
}

const hasClaims = (meaning: Meaning): meaning is Subject =>
  ["calls", "results", "sink", "total", "state"].includes(meaning.is);

export const apiFunction = ({ name, trusted }: Expr & { kind: "api" }): Value =>
  only({ kind: "token", id: `api ${name} ${trusted}`, meaning: { is: "api", name, trusted } satisfies Meaning });

export function tokenProperty(m: Machine, meaning: Meaning, key: Key | undefined): Value | undefined {
  if (meaning.is === "client") return memberOf(m, meaning, key);
  if (meaning.is === "effect" && key === "effectName") return literal(meaning.name);
  const hasMethods = hasClaims(meaning) || meaning.is === "groups";
  return hasMethods && typeof key === "string" ? token({ is: "method", of: meaning, name: key }) : undefined;
}

export function callToken(m: Machine, meaning: Meaning, list: List, awaited: boolean): Value {
  if (meaning.is === "deferred") return meaning.run();
  if (meaning.is === "client") return callClient(m, meaning, list, awaited);
  if (meaning.is === "effect" && meaning.paths)
    return m.refuse(`a call of ${meaning.name}, which stands for several methods`, "Call one of them on the client.");
  if (meaning.is === "effect") {
    const effect = withOwnTypes(m, meaning);
    if (!droppedCalls.has(list)) m.reads.usedResults.add(meaning.name);
    return effect ? callEffect(m, effect, list, awaited) : NOTHING;
  }
  const name = "name" in meaning ? meaning.name : meaning.is;
  return orMalformed(m, name, () => {
    const args = need(knownItems(list), "a known number of arguments");
    if (meaning.is === "factory") return contractOf(m, meaning, args);
    if (meaning.is === "method")
      return need(
        step(m, meaning.of, name, args) ?? (hasClaims(meaning.of) ? claim(m, meaning.of, name, args) : undefined),
        "to be a method of what it is called on",
      );
    if (meaning.is !== "api") return m.fail();
    const builder = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : undefined;
    return builder
      ? builder(m, args, meaning.trusted)
      : m.refuse(`a call of \`${name}\` inside an entry`, "Call it outside the entry.");
  });
}
