// The program's own classes among what a client gives. An ORM makes their instances, with their accessors and hooks.
//
// Sound because the authority pass reads those members as far as a run may use them. The evaluator refuses the rest.
import type * as TS from "typescript";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import { isCallable } from "./members.js";

/** JavaScript calls a method with one of these names by itself. */
const HOOK = /^(toString|toLocaleString|valueOf|toJSON|then|\[.*)$/s;

/** A generic type may hold ever larger instances of itself. Their type arguments are followed anyway. */
const MOST_INSTANTIATIONS = 16;

const runsUncalled = (member: TS.ClassElement): boolean =>
  ts.isAccessor(member) || (member.name !== undefined && HOOK.test(member.name.getText().replace(/["']/g, "")));

/** Those with a member that runs without being called, among the types and all that they hold. */
export function entitiesIn({ checker, files, options }: Project, types: TS.Type[]): TS.ClassDeclaration[] {
  const isOwn = (node: TS.Node): boolean =>
    !node.getSourceFile().isDeclarationFile &&
    !options.trusted(node.getSourceFile().fileName) &&
    files.role(node.getSourceFile()) === "other";
  const ownClass = (type: TS.Type): TS.ClassDeclaration | undefined =>
    type
      .getSymbol()
      ?.declarations?.filter(ts.isClassDeclaration)
      .find((node) => isOwn(node) && !ts.isBlock(node.parent));

  const found = new Set<TS.ClassDeclaration>();
  const seen = new Set(types);
  const opened = new Map<TS.Symbol, number>();
  for (const type of seen) {
    if (type.isUnionOrIntersection()) for (const part of type.types) seen.add(part);
    if (!(type.flags & ts.TypeFlags.Object) || isCallable(type)) continue;
    const { objectFlags } = type as TS.ObjectType;
    const given = objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type as TS.TypeReference) : [];
    for (const each of [...given, ...(type.aliasTypeArguments ?? [])]) seen.add(each);

    const [symbol, entity] = [type.getSymbol(), ownClass(type)];
    if (!symbol?.declarations?.some((node) => isOwn(node) || ts.isTypeLiteralNode(node))) continue;
    if (opened.set(symbol, (opened.get(symbol) ?? 0) + 1).get(symbol)! > MOST_INSTANTIATIONS) continue;
    for (const index of checker.getIndexInfosOfType(type)) seen.add(index.type);
    for (const property of type.getProperties()) {
      seen.add(checker.getTypeOfSymbol(property));
      if (entity && property.declarations?.filter(ts.isClassElement).filter(isOwn).some(runsUncalled))
        found.add(entity);
    }
  }
  return [...found];
}
