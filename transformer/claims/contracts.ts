// Reads the guarantees that an entry states, and the policies of the effects that it reaches, into claims.
//
// A guarantee is accepted only if it is a call of a trusted contract, whose arguments are constants or are written out
// in terms of the entry's. So what the receipt records, what the report says and what is proved are the same thing.
import { selects } from "../../runtime/adopted/paths.js";
import { type Datum, isExpression, showDatum, toDatum } from "../../runtime/datum.js";
import { Misuse, misuseOf } from "../evaluate/effects/builders.js";
import { type ClaimCall, type Contract, meaningOf, type Policy } from "../evaluate/effects/claims.js";
import { constantOf } from "../evaluate/effects/stating.js";
import { newFrame } from "../evaluate/language/functions.js";
import { beforeAnyRun } from "../evaluate/language/loading.js";
import type { Machine } from "../evaluate/machine.js";
import type { Effect } from "../evaluate/trace.js";
import { knownItems, listOf } from "../evaluate/values/lists.js";
import type { Value } from "../evaluate/values/types.js";
import { sole, UNDEFINED } from "../evaluate/values/value.js";
import type { Argument, Expr, Span } from "../ir/nodes.js";
import type { ContractCall, Guarantee } from "../ir/program.js";
import type { ContractUse, Problem } from "../kernel/proof.js";
import type { Claim } from "./claim.js";
import { definitionOf, digestOf } from "./definitions.js";
import { claimOf } from "./kinds/index.js";
import { onlyEffects, unconstrained } from "./kinds/only-effects.js";
import { layersSentence } from "./wording.js";

export interface Stated {
  readonly use: ContractUse;
  readonly text: string;
  readonly span: Span;
  readonly claims: readonly Claim[];
  /** The layer author's words. */
  readonly says?: string;
  /** Its arguments that vary from run to run, each with the contract's name for it. */
  readonly varying?: readonly { name: string; text: string }[];
}

/** Carries the problem out to whoever asked for the contract. */
export class Malformed extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

const FROM_ARGUMENTS = "For an argument of the entry, or a setting, write `(order) => [contract(order.total)]`.";

const malformed = (message: string, span: Span): Malformed => new Malformed({ verdict: "malformed", message, span });

function constantValue(m: Machine, span: Span, body: () => Value): { value?: Value; why: string } {
  m.span = span;
  const { value, gaps } = beforeAnyRun(m, body);
  const misdeclared = gaps.find((gap) => gap.verdict === "malformed");
  if (misdeclared) throw malformed(misdeclared.message.trim(), span);
  return { value, why: gaps[0] ? ` ${gaps[0].message}` : "" };
}

const evaluated = (m: Machine, expr: Expr, span: Span): ReturnType<typeof constantValue> =>
  constantValue(m, span, () => m.semantics.evaluate(m, expr, newFrame()));

function itemsOf(m: Machine, value: Value | undefined): readonly Value[] | undefined {
  const alt = value && sole(value);
  const object = alt?.kind === "ref" ? m.statics.get(alt.address) : undefined;
  return object?.kind === "list" ? knownItems(object.list) : undefined;
}

function datumOf(m: Machine, value: Value): Datum | undefined {
  let native: { value: unknown } | undefined;
  beforeAnyRun(m, () => {
    native = constantOf(m, value);
    return UNDEFINED;
  });
  return native && toDatum(native.value);
}

export function claimsIn(calls: readonly ClaimCall[], span: Span): Claim[] {
  return calls.map((call) => {
    try {
      return claimOf(call);
    } catch (error) {
      throw error instanceof Misuse ? malformed(misuseOf(call.method, error).join(" "), span) : error;
    }
  });
}

/** An argument that each run works out. Its text means the same only while what it mentions does. */
function expressionOf(m: Machine, value: Value, { text, uses }: ContractCall["args"][number]): Datum {
  m.spelt.set(value, text);
  return { $: "expression", text, ...(uses.length > 0 && { uses: digestOf(m, uses) }) };
}

function varyingIn(build: Value, args: readonly Datum[]): Stated["varying"] {
  const fn = sole(build);
  const nameOf = (i: number): string => (fn?.kind === "closure" && fn.fn.params[i]?.name) || `argument ${i + 1}`;
  return args.flatMap((arg, i) => (isExpression(arg) ? { name: nameOf(i), text: arg.text } : []));
}

function readContract(
  m: Machine,
  { factory, args }: Contract,
  text: string,
  span: Span,
  written?: ContractCall,
): Stated {
  const data = args.map((arg, i) => {
    const datum = datumOf(m, arg);
    return datum === undefined && written ? expressionOf(m, arg, written.args[i]!) : datum;
  });
  const unknown = data.indexOf(undefined);
  if (unknown >= 0) {
    throw malformed(
      `Argument ${unknown + 1} of ${text} is not a constant. Give it a literal, a trusted effect, or a \`const\` that nothing changes. ${FROM_ARGUMENTS}`,
      span,
    );
  }
  const use = { name: factory.name, args: data as Datum[], ...(factory.build && definitionOf(m, factory)) };
  if (!factory.build) {
    const effects = args.map((arg) => meaningOf(arg, "effect"));
    if (effects.includes(undefined))
      throw malformed(`${text} lists something that is not an effect. List effects of trusted layers only.`, span);
    const kind = factory.name === "unconstrained" ? unconstrained : onlyEffects;
    return { use, text, span, claims: [kind(effects as Effect[])] };
  }
  const run = (fn: Value, given = (): readonly Value[] => args): ReturnType<typeof constantValue> =>
    constantValue(m, span, () => m.call(fn, UNDEFINED, listOf(given())));
  const { value, why } = run(factory.build);
  const claim = value && meaningOf(value, "claim");
  if (!claim)
    throw malformed(
      `${text} does not build a claim from these arguments.${why || " Check them against the contract."}`,
      span,
    );
  const says = factory.says && layersSentence(m, args, (given) => run(factory.says!, given).value);
  const varying = varyingIn(factory.build, use.args);
  return { use, text, span, claims: claimsIn(claim.claims, span), says, varying };
}

/** Why a value that stands as a guarantee is not one. */
function notAContract(text: string, value: Value | undefined): string {
  const kind = value && sole(value)?.kind;
  if (value && meaningOf(value, "factory"))
    return `${text} is a contract that is never called. Call it with its arguments: ${text}(...).`;
  if (value && meaningOf(value, "claim"))
    return `${text} is a bare claim. Register it with \`contract(...)\` in a trusted layer, and state that.`;
  if (kind === "closure")
    return `${text} is a function, which promises nothing. State a contract from a trusted layer, or write the function in place.`;
  if (kind === "string") return `${text} is prose, which cannot be proved. State a contract from a trusted layer.`;
  return `${text} is not a call of a contract from a trusted layer. State one directly, with constant arguments.`;
}

/** Whether only the trusted layers decide which contracts an expression stands for. */
function isDirect(m: Machine, expr: Argument | { kind: "hole" }, span: Span): boolean {
  if (expr.kind === "spread") return isDirect(m, expr.value, span);
  if (expr.kind === "array") return expr.items.every((item) => isDirect(m, item, span));
  if (expr.kind === "global") {
    const { trusted, init } = m.program.global(expr.id);
    return trusted || (init !== undefined && isDirect(m, init, span));
  }
  if (expr.kind !== "call" && expr.kind !== "invoke") return false;
  const callee: Expr = expr.kind === "call" ? expr.callee : { kind: "get", object: expr.object, key: expr.key, span };
  if (callee.kind === "global" && m.program.global(callee.id).trusted) return true;
  const { value = [] } = evaluated(m, callee, span);
  return (meaningOf(value, "factory") ?? meaningOf(value, "api")) !== undefined;
}

/** For a function of the entry's arguments, which has been evaluated as the run opened. */
function readCalls(m: Machine, { expr, text, span }: Guarantee, calls: readonly ContractCall[]): Stated[] {
  const stating = m.stated.get(expr) ?? { fault: "It needs a run." };
  if ("fault" in stating) throw malformed(`${text} must be a pure function of the arguments. ${stating.fault}`, span);
  return calls.map((call, i) => {
    const { value: callee = [] } = evaluated(m, call.callee, call.span);
    const contract = meaningOf(stating.contracts[i]!, "contract");
    const name = (meaningOf(callee, "factory") ?? meaningOf(callee, "api"))?.name;
    if (!contract || contract.factory.name !== name || contract.args.length !== call.args.length)
      throw malformed(`${call.text} is not a call of a contract from a trusted layer. Call one directly.`, call.span);
    return readContract(m, contract, call.text, call.span, call);
  });
}

export function readGuarantee(m: Machine, guarantee: Guarantee): Stated[] {
  const { expr, text, span, calls } = guarantee;
  if (calls) return readCalls(m, guarantee, calls);
  const { value, why } = evaluated(m, expr, span);
  if (!value)
    throw malformed(
      `${text} cannot be worked out at build time: a guarantee's arguments must be constants.${why || ` ${FROM_ARGUMENTS}`}`,
      span,
    );
  const list = itemsOf(m, value);
  if (list?.length === 0) throw malformed(`${text} is empty. State at least one contract.`, span);
  const contracts = (list ?? [value]).map((item) => meaningOf(item, "contract") ?? notAContract(text, item));
  for (const contract of contracts) if (typeof contract === "string") throw malformed(contract, span);
  if (!isDirect(m, expr, span)) {
    throw malformed(
      `${text} comes from a helper outside the trusted layers, which could promise anything. Call the layer's contract directly.`,
      span,
    );
  }
  return (contracts as Contract[]).map((contract) =>
    list ? readUnwritten(m, contract, span) : readContract(m, contract, text, span),
  );
}

/** For a contract whose own text is not at hand: it goes by its name and arguments. */
export function readUnwritten(m: Machine, contract: Contract, span: Span): Stated {
  const stated = readContract(m, contract, contract.factory.name, span);
  return { ...stated, text: `${stated.use.name}(${stated.use.args.map(showDatum).join(", ")})` };
}

export function policiesOf(m: Machine, effect: Effect): Policy[] {
  if (effect.policies === undefined) return [];
  const { init } = m.program.global(effect.policies);
  m.globals.set(effect.policies, undefined);
  const { value, why } = init ? evaluated(m, init, effect.span) : { value: undefined, why: "" };
  const policies = itemsOf(m, value)?.map((item) => meaningOf(item, "policy"));
  if (!policies || policies.includes(undefined))
    throw malformed(`The policies beside ${effect.name} cannot be worked out at build time.${why}`, effect.span);
  return (policies as Policy[]).filter(({ target }) => selects(target, effect));
}
