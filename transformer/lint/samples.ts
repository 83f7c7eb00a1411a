// Arguments to read a contract at, when no entry states any.
import path from "node:path";
import type * as TS from "typescript";
import type { DataType, TupleType } from "../../runtime/data-type.js";
import { beforeTheRun } from "../claims/arbitrary.js";
import type { Claim } from "../claims/claim.js";
import { claimsIn, Malformed } from "../claims/contracts.js";
import type { Analysis } from "../engine/index.js";
import { type Factory, meaningOf } from "../evaluate/effects/claims.js";
import { newFrame } from "../evaluate/language/functions.js";
import { beforeAnyRun } from "../evaluate/language/loading.js";
import type { Machine } from "../evaluate/machine.js";
import type { Gap } from "../evaluate/trace.js";
import { listOf } from "../evaluate/values/lists.js";
import { UNDEFINED } from "../evaluate/values/value.js";
import type { Expr, GlobalId, Span } from "../ir/nodes.js";
import { ts } from "../typescript.js";

/** The contract's parameters: from its declaration, or else from the built module that exports it as `id`. */
export function parametersOfContract(analysis: Analysis, { span }: Factory, id: GlobalId): TupleType | undefined {
  const { program, scope, lowered } = analysis;
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(path.resolve(scope.root, span.file));
  const call = source && callAt(source, span);
  const exported = (): TS.Type[] =>
    lowered.libraries().flatMap(({ declarationFile, summary }) => {
      const name = summary.exports.find(({ value }) => value.kind === "global" && value.id === id)?.name;
      const file = name && program.getSourceFile(declarationFile);
      const symbol = file && checker.tryGetMemberInModuleExports(name, checker.getSymbolAtLocation(file)!);
      return symbol ? [checker.getTypeOfSymbol(symbol)] : [];
    });
  const signature = (call ? checker.getTypeAtLocation(call) : exported()[0])?.getCallSignatures()[0];
  return signature && lowered.parametersOf(signature).params;
}

function callAt(node: TS.Node, span: Span): TS.Node | undefined {
  if (node.pos > span.start || node.end <= span.start) return undefined;
  if (ts.isCallExpression(node) && node.end === span.start + span.length) return node;
  return ts.forEachChild(node, (child) => callAt(child, span));
}

/** `effect` stands for a parameter that is not data, since an effect is the only other thing that a contract takes. */
export function sampleArguments({ elements, rest }: TupleType, effect: Expr, span: Span): Expr[] {
  const array = (types: DataType[]): Expr => ({ kind: "array", items: types.map(sample) });
  function sample(type: DataType): Expr {
    switch (type.kind) {
      case "string":
      case "unknown":
        return { kind: "literal", value: "sample" };
      case "number":
        return { kind: "literal", value: 2 };
      case "boolean":
        return { kind: "literal", value: true };
      case "literal":
        return type;
      case "union":
        return sample(type.of.find(({ kind }) => kind !== "undefined" && kind !== "null") ?? { kind: "undefined" });
      case "array":
        return array([type.element]);
      case "tuple":
        return array([...type.elements, ...(type.rest ? [type.rest] : [])]);
      case "set":
      case "map": {
        const item: DataType =
          type.kind === "set" ? type.element : { kind: "tuple", elements: [type.key, type.value], required: 2 };
        const name = type.kind === "set" ? "Set" : "Map";
        return { kind: "new", callee: { kind: "builtin", name, span }, args: [array([item])], span };
      }
      case "object": {
        const properties = [...type.properties, ...(type.index ? [{ name: "sample", type: type.index }] : [])];
        const members = properties.map(
          ({ name, type }) => ({ kind: "value", key: { kind: "literal", value: name }, value: sample(type) }) as const,
        );
        return { kind: "object", members, span };
      }
      case "recursive":
        return sample(type.body);
      case "effect":
      case "opaque":
        return effect;
      default:
        return { kind: "literal" };
    }
  }
  return [...elements, ...(rest ? [rest] : [])].map(sample);
}

/** No claims if the contract refuses these arguments, or has `gaps`. */
export function claimsAt(m: Machine, factory: Factory, args: Expr[]): { claims?: readonly Claim[]; gaps: Gap[] } {
  m.span = factory.span;
  const { value, gaps } = beforeAnyRun(m, () =>
    m.call(factory.build!, UNDEFINED, listOf(args.map((arg) => m.semantics.evaluate(m, arg, newFrame())))),
  );
  const made = value && meaningOf(value, "claim");
  try {
    return { claims: made && claimsIn(made.claims, factory.span), gaps };
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    return { gaps: [{ kind: "gap", ...beforeTheRun(m), ...error.problem, verdict: "malformed" }] };
  }
}
