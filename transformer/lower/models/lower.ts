// Lowers the source of library models, in a program of their own. The package's build does this for the bundled ones.
import path from "node:path";
import semver from "semver";
import type * as TS from "typescript";
import { relativePath } from "../../files.js";
import { importedFiles } from "../../internals.js";
import { literal } from "../../ir/build.js";
import type { Expr, GlobalId, Member, Span } from "../../ir/nodes.js";
import { type Model, splitSpecifier } from "../../models/format.js";
import { ConfigurationError } from "../../report/catalogue.js";
import { ts } from "../../typescript.js";
import { PACKAGE_ROOT } from "../../version.js";
import { define, namespaceMembers } from "../definitions.js";
import { factsOf } from "../facts.js";
import { Project } from "../project.js";
import { Libraries } from "../summaries/libraries.js";

export { useTypeScript } from "../../typescript.js";

/** The model in each of `fileNames` that calls `standsFor`. The other files are their helpers. */
export function lowerModels(fileNames: string[], root: string): Map<string, Model> {
  const program = ts.createProgram(fileNames, {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    lib: ["lib.es2023.d.ts", "lib.webworker.d.ts"],
    types: [],
    strict: true,
    paths: { "ts-surety/model": [path.join(PACKAGE_ROOT, "models/intrinsics.d.ts")] },
  });
  const options = { root, trusted: () => false, effectFree: () => undefined, intrinsics: true };
  const project = new Project(program, options, (owner) => new Libraries(owner));
  const [error] = program.getSyntacticDiagnostics();
  if (error) invalid(project, error.file, ts.flattenDiagnosticMessageText(error.messageText, " "));
  return new Map(
    fileNames.flatMap((name) => {
      const model = lowerModel(project, program.getSourceFile(name)!);
      return model ? [[name, model] as const] : [];
    }),
  );
}

function invalid({ options }: Project, file: TS.SourceFile, why: string): never {
  throw new ConfigurationError("option", `The model ${relativePath(options.root, file.fileName)} is invalid. ${why}`);
}

function lowerModel(project: Project, file: TS.SourceFile): Model | undefined {
  const header = headerOf(project, file);
  if (!header) return undefined;
  const files = new Set([file]);
  for (const each of files)
    for (const next of importedFiles(project.program, each)) if (!next.isDeclarationFile) files.add(next);
  const facts = [...files].map((each) => ({ ...factsOf(project, each), namespaces: [] }));
  const definitions = facts
    .flatMap(({ globals }) => globals.flatMap(({ id }) => [id, ...(project.fieldsOf.get(id) ?? [])]))
    .map((id) => define(project, id, project.origins.get(id)!));
  const namespaces = Object.fromEntries(
    [...files].map((each) => [project.fileGlobal("module", each), exportsOf(project, each)]),
  );
  const root = project.fileGlobal("module", file);
  const model: Model = { modules: header.modules, harmless: header.harmless, root, namespaces, definitions, facts };

  const pure = `${root}::pure`;
  const init: Expr = { kind: "intrinsic", name: "pure" };
  definitions.push({ ...definitions.find(({ id }) => id === root)!, id: pure, init });
  facts[0]!.globals.push({ id: pure, init });
  for (const name of header.pure ?? []) namespaces[root]![name] ??= pure;

  for (const [id, members] of Object.entries(namespaces)) {
    const definition = definitions.find((each) => each.id === id)!;
    const object = namespaceObject(members, definition.span);
    definition.init = facts.flatMap(({ globals }) => globals).find((each) => each.id === id)!.init = object;
  }
  return model;
}

function exportsOf(project: Project, file: TS.SourceFile): Record<string, GlobalId> {
  return Object.fromEntries(
    namespaceMembers(project, file).map(([name, target]) => {
      const value = project.valueOf(target, file, project.files.span(file));
      if (value.kind !== "global") invalid(project, file, `Its export \`${name}\` must be declared in a model.`);
      return [name, value.id];
    }),
  );
}

/** An instance of a class, since what a model's class does not list is never taken to be absent. */
function namespaceObject(exported: Record<string, GlobalId>, span: Span): Expr {
  const members = Object.entries(exported).map(([name, id]): Member => {
    const body: Expr = { kind: "return", value: { kind: "global", id, span } };
    const fn = { name, params: [], captures: [], body, async: false, generator: false, span };
    return { kind: "getter", key: literal(name), value: { kind: "function", fn } };
  });
  const callee: Expr = { kind: "class", name: "Module", members, statics: [], staticFields: [], span };
  return { kind: "new", callee, args: [], span };
}

type Header = Pick<Model, "modules" | "harmless"> & { pure?: string[] };

function headerOf(project: Project, file: TS.SourceFile): Header | undefined {
  const calls = file.statements.filter(ts.isExpressionStatement).map(({ expression }) => expression);
  const call = calls.filter(ts.isCallExpression).find(({ expression }) => {
    const target = project.names.resolve(expression);
    return target?.kind === "intrinsic" && target.name === "standsFor";
  });
  if (!call) return undefined;

  const written = (node: TS.Node): unknown => {
    if (ts.isStringLiteralLike(node)) return node.text;
    if (ts.isPropertyAssignment(node) && "text" in node.name) return [node.name.text, written(node.initializer)];
    if (ts.isArrayLiteralExpression(node)) return node.elements.map(written);
    if (ts.isObjectLiteralExpression(node))
      return Object.fromEntries(node.properties.map(written) as [string, unknown][]);
    return invalid(project, file, "The arguments of `standsFor` must be written out.");
  };
  const [modules = {}, listed] = call.arguments.map(written) as [Model["modules"]?, Omit<Header, "modules">?];
  for (const [pattern, range] of Object.entries(modules)) {
    if (!splitSpecifier(pattern)) invalid(project, file, `"${pattern}" does not name a package.`);
    if (!semver.validRange(range)) invalid(project, file, `${JSON.stringify(range)} is not a range of versions.`);
  }
  return { ...listed, modules };
}
