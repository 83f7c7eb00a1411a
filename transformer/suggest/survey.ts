// For a service with no guarantees yet: the packages that its functions reach, and what to tell the prover of each.
import type * as TS from "typescript";
import type { Analysis } from "../engine/index.js";
import type { Span } from "../ir/nodes.js";
import { Project } from "../lower/project.js";
import { Libraries } from "../lower/summaries/libraries.js";
import { hasBody, hasModifier, isAccess, unwrap } from "../lower/syntax.js";
import { ts } from "../typescript.js";
import { type Draft, draftOf } from "./draft.js";
import { signOfActing } from "./signs.js";
import { ACTING_MODULES, nodeModuleOf, specifierOf, type Use, Uses } from "./uses.js";

export interface Survey {
  functions: { name: string; span: Span; reaches: string[] }[];
  /** One for each package that the prover cannot read yet. */
  advice: { source: string; text: string }[];
  drafts: (Draft & { places: Span[] })[];
  effectFree: string[];
  pure: string[];
}

/** The exported functions of a file, and the methods of its classes that are not private. */
function functionsIn(file: TS.SourceFile): { name: string; node: TS.Node; at: TS.Node }[] {
  return file.statements.flatMap((statement) => {
    if (ts.isClassDeclaration(statement)) {
      const isOpen = (member: TS.ClassElement): boolean =>
        ts.isMethodDeclaration(member) && hasBody(member) && !hasModifier(member, ts.SyntaxKind.PrivateKeyword);
      const owner = statement.name?.text ?? "default";
      return statement.members
        .filter(isOpen)
        .map((node) => ({ name: `${owner}.${node.name!.getText()}`, node, at: node.name! }));
    }
    if (!hasModifier(statement, ts.SyntaxKind.ExportKeyword)) return [];
    if (ts.isFunctionDeclaration(statement) && statement.body)
      return [{ name: statement.name?.text ?? "default", node: statement, at: statement.name ?? statement }];
    const isFunction = (value?: TS.Expression): boolean =>
      value !== undefined && (hasBody(unwrap(value)) || (ts.isCallExpression(value) && value.arguments.some(hasBody)));
    const variables = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
    return variables
      .filter(({ initializer }) => isFunction(initializer))
      .map((node) => ({ name: node.name.getText(), node: node as TS.Node, at: node.name as TS.Node }));
  });
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return new Map([...groups].sort(([a], [b]) => (a < b ? -1 : 1)));
}

const isImport = ({ holder }: Use): boolean => !holder || specifierOf(holder) !== undefined;
const spelled = (uses: Use[]): string =>
  [...new Set(uses.map(({ holder, path }) => [holder?.name.text ?? [], ...path].flat().join(".")))].sort().join(", ");

function platformAdvice(source: string): string {
  if (source === "fetch") return 'add `import { fetch } from "ts-surety/layers/http"` to each file that calls it.';
  const layer = ACTING_MODULES[nodeModuleOf(source)];
  return `it acts. ${layer ? `Use ts-surety/layers/${layer}, or wrap` : "Wrap"} what you need in an effect of a trusted layer.`;
}

/** Whether the call, or the chain of calls that it starts, gives something to wait for. */
function mayWait(checker: TS.TypeChecker, { call }: Use): boolean {
  let node: TS.Node | undefined = call;
  for (; node && (ts.isCallExpression(node) || isAccess(node)); node = node.parent) {
    if (checker.getTypeAtLocation(node).getProperty("then")) return true;
    if ((node.parent as TS.CallExpression).expression !== node) return false;
  }
  return node !== undefined && ts.isAwaitExpression(node);
}

/** Whether it is a call that takes no function and gives a primitive. */
function onlyComputes(checker: TS.TypeChecker, { call }: Use): boolean {
  const { StringLike, NumberLike, BooleanLike } = ts.TypeFlags;
  const isPrimitive = (type: TS.Type): boolean =>
    type.isUnion() ? type.types.every(isPrimitive) : (type.flags & (StringLike | NumberLike | BooleanLike)) !== 0;
  const isData = (argument: TS.Node): boolean => checker.getTypeAtLocation(argument).getCallSignatures().length === 0;
  return call !== undefined && isPrimitive(checker.getTypeAtLocation(call)) && call.arguments.every(isData);
}

/** What to do about one package: the option to list it under, or else the uses of each client to adopt. */
function planFor(
  checker: TS.TypeChecker,
  source: string,
  uses: Use[],
): { text: string; option?: "pure" | "effectFree"; clients?: Use[][] } {
  if (source === "fetch" || source.startsWith("node:")) return { text: platformAdvice(source) };
  const identity = ({ holder }: Use): string =>
    `${holder!.name.text} ${checker.typeToString(checker.getTypeAtLocation(holder!.name))}`;
  const waitedFor = [...groupBy(uses, identity).values()].filter((own) => own.some((use) => mayWait(checker, use)));
  // Such an object may act through something that it was given, whatever its package loads.
  const objects = waitedFor.filter((own) => !own.every(isImport));
  if (objects.length > 0) {
    const rest = uses.filter((use) => !objects.some((own) => own.includes(use)));
    const also = rest.length > 0 ? ` It is also used for ${spelled(rest)}: move that into a trusted layer.` : "";
    return { text: `the program waits for its objects, so adopt them.${also}`, clients: objects };
  }
  const signs = [...new Set(uses.map(({ holder }) => holder!))].map((holder) => ({
    specifier: specifierOf(holder) ?? source,
    importer: holder.getSourceFile().fileName,
  }));
  const sign = [...groupBy(signs, ({ specifier }) => specifier).values()]
    .map(([first]) => signOfActing(first!.specifier, first!.importer))
    .find((each) => each);
  const used = `It is used for ${spelled(uses)}`;
  if (sign) {
    const otherwise = waitedFor.length > 0 ? "adopt it" : "wrap it in an effect";
    const text = `it may act, since ${sign}. ${used}. If that makes no effects, list it under "effectFree"; otherwise ${otherwise}.`;
    return { text, clients: waitedFor };
  }
  const option = uses.every((use) => onlyComputes(checker, use)) ? "pure" : "effectFree";
  return { text: `listed under "${option}", since no sign was found that it can act. ${used}.`, option };
}

/** A name for the client that no other draft has, even on a file system that ignores case. */
function freeName(wanted: string, drafts: readonly Draft[]): string {
  const taken = [
    "original",
    "writes",
    "adopt",
    "calls",
    "contract",
    "methods",
    ...drafts.map(({ name }) => name.toLowerCase()),
  ];
  let name = wanted;
  for (let i = 2; taken.includes(name.toLowerCase()); i++) name = wanted + i;
  return name;
}

/** `folder` is where trusted files go. */
export function survey({ program, scope }: Analysis, files: readonly TS.SourceFile[], folder: string): Survey {
  const project = new Project(program, scope, (owner) => new Libraries(owner));
  const { checker } = project;
  const finder = new Uses(project);
  const found = files.flatMap(functionsIn).map((each) => ({ ...each, uses: finder.of(each.node) }));
  const functions = found.map(({ name, at, uses }) => {
    const labels = uses.map(({ source, settled }) => (settled ? `${source} (${settled})` : source));
    return { name, span: project.files.span(at), reaches: [...new Set(labels)].sort() };
  });

  const result: Survey = { functions, advice: [], drafts: [], effectFree: [], pure: [] };
  const extension = files.some((file) => /from ["']\.[^"']*\.js["']/.test(file.text)) ? ".js" : "";
  const open = [...new Set(found.flatMap(({ uses }) => uses))].filter(({ settled }) => !settled);
  for (const [source, uses] of groupBy(open, (use) => use.source)) {
    const { text, option, clients = [] } = planFor(checker, source, uses);
    result.advice.push({ source, text });
    if (option) result[option].push(source);
    for (const own of clients) {
      const draft = draftOf(checker, freeName(own[0]!.holder!.name.text, result.drafts), own, folder, extension);
      result.drafts.push({ ...draft, places: draft.holders.map(({ name }) => project.files.span(name)) });
    }
  }
  return result;
}
