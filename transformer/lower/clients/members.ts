// Which properties of a client are methods, or lead to methods, by its type.
//
// Sound because a property that is left out cannot be used from an entry at all.
import type * as TS from "typescript";
import { isPart } from "../../../runtime/adopted/paths.js";
import type { Members } from "../../ir/nodes.js";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";

const MAX_OBJECTS = 1000;
const MAX_DEPTH = 6;

const isPlatform = ({ files }: Project, symbol: TS.Symbol | undefined): boolean =>
  symbol?.declarations?.some((node) => files.role(node.getSourceFile()) === "platform") ?? false;

/** Such as an array or a Date. What `Omit` and its kin make of a library's type is not. */
export const isBuiltinClass = (project: Project, { symbol }: TS.Type): boolean =>
  !!symbol && !(symbol.flags & ts.SymbolFlags.TypeLiteral) && isPlatform(project, symbol);

export const isCallable = (type: TS.Type): boolean => type.getCallSignatures().length > 0;

export function publicProperties(project: Project, type: TS.Type): TS.Symbol[] {
  const isHidden = ({ valueDeclaration }: TS.Symbol): boolean =>
    !!valueDeclaration &&
    !!(ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.NonPublicAccessibilityModifier);
  return project.checker
    .getPropertiesOfType(type)
    .filter((symbol) => !/^__[@#]/.test(symbol.escapedName as string) && !isHidden(symbol));
}

/** A method is certainly there, and so is each object on the way to it. Nearer objects come first. */
export function membersOf(project: Project, client: TS.Type, maxDepth = MAX_DEPTH): Members {
  const members: Members = [{ callable: isCallable(client), parts: [] }];
  const method = members.push({ callable: true, parts: [] }) - 1;
  const objects = new Map([[client, { index: 0, depth: 1 }]]);
  const indexOf = (symbol: TS.Symbol, depth: number): number | undefined => {
    if (symbol.flags & ts.SymbolFlags.Optional || !isPart(symbol.name) || isPlatform(project, symbol)) return undefined;
    if (symbol.flags & ts.SymbolFlags.Method) return method;
    const type = project.checker.getNonNullableType(project.checker.getTypeOfSymbol(symbol));
    if (objects.has(type)) return objects.get(type)!.index;
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return undefined;
    const callable = isCallable(type);
    // Only a client's own functions are searched for more, as in `octokit.paginate.iterator`.
    if (depth >= maxDepth || objects.size >= MAX_OBJECTS || (callable && depth > 1))
      return callable ? method : undefined;
    if (type.getConstructSignatures().length > 0) return undefined;
    objects.set(type, { index: members.length, depth: depth + 1 });
    return members.push({ callable, parts: [] }) - 1;
  };
  for (const [type, { index, depth }] of objects) {
    const symbols = publicProperties(project, type).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const symbol of symbols) {
      const part = members[index]!.callable && symbol.name in Function.prototype ? undefined : indexOf(symbol, depth);
      if (part !== undefined) members[index]!.parts.push([symbol.name, part]);
    }
  }
  return withoutData(members);
}

function withoutData(members: Members): Members {
  const leading = new Set(members.flatMap(({ callable }, index) => (callable ? [index] : [])));
  for (let size = -1; size < leading.size;) {
    size = leading.size;
    for (const [index, { parts }] of members.entries())
      if (parts.some(([, part]) => leading.has(part))) leading.add(index);
  }
  return members.map(({ callable, parts }) => ({ callable, parts: parts.filter(([, part]) => leading.has(part)) }));
}
