// Gathers a program's own files, and refuses what an untrusted program may not say at all.
import path from "node:path";
import type * as TS from "typescript";
import { isWithin, realPath } from "../../transformer/files.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import { ts } from "../../transformer/typescript.js";
import type { Problem, Program, Verdict } from "../types.js";
import { isModule, parse, syntaxErrors, topLevelAwait } from "./modules.js";
import type { Workspace } from "./workspace.js";

const MAX_CHARACTERS = 2 ** 20;
export const ONLY_DECLARATIONS = "A program can import only with an import declaration.";

/** The program is turned down before any proof. */
export class Refusal extends Error {
  constructor(
    readonly verdict: Verdict,
    readonly problems: Problem[],
  ) {
    super(problems[0]!.message);
  }
}

export function problemAt(workspace: Workspace, source: TS.SourceFile, position: number, text: string): Problem {
  const { line, character } = source.getLineAndCharacterOfPosition(Math.max(0, Math.min(position, source.text.length)));
  const [message = "", ...details] = text.split("\n");
  return { message, details, file: workspace.nameOf(source.fileName), line: line + 1, column: character + 1 };
}

/** The main file first. */
export function gatherSources(workspace: Workspace, program: Program): TS.SourceFile[] {
  const isFile = "file" in program;
  const main = isFile ? realPath(path.resolve(workspace.settings.cwd, program.file)) : freeName(workspace, "program");
  const text = isFile ? workspace.read(main) : program.source.replace(/^\uFEFF/, "");
  if (text === undefined) throw new ConfigurationError("setup", `There is no file ${main}.`);
  if (!isSource(main)) throw new ConfigurationError("setup", `${main} is not a .ts, .mts, .js or .mjs file.`);
  if (workspace.trusted(main))
    throw new ConfigurationError("setup", `${main} is among the trusted layers. Keep programs apart from them.`);

  const texts = new Map([[main, text]]);
  const sources: TS.SourceFile[] = [];
  let characters = 0;
  for (const [file, content] of texts) {
    characters += content.length;
    const source = parse(file, characters > MAX_CHARACTERS ? "" : content);
    const refuse = (position: number, message: string, verdict: Verdict = "unsupported"): never => {
      throw new Refusal(verdict, [problemAt(workspace, source, position, message)]);
    };
    if (characters > MAX_CHARACTERS) refuse(0, `The program is longer than ${MAX_CHARACTERS} characters.`);
    // Text that parses alone cannot close the function that is put around it.
    for (const { start, messageText } of syntaxErrors(source))
      refuse(start, ts.flattenDiagnosticMessageText(messageText, "\n"), "malformed");
    const fault = forbiddenIn(source);
    if (fault) refuse(...fault);
    const awaited = (file !== main || isModule(source)) && topLevelAwait(source);
    if (awaited) refuse(awaited.getStart(), "A module cannot await at its top level. Move this into the entry.");

    for (const specifier of specifiersOf(source)) {
      const target = workspace.resolve(specifier.text, file);
      if (target && (workspace.isApi(target) || workspace.trusted(target))) continue;
      const isOwn = target && isFile && specifier.text.startsWith(".") && isSource(target);
      if (isOwn && isWithin(path.dirname(main), target) && target !== workspace.setup) {
        texts.set(target, workspace.read(target)!);
        continue;
      }
      const allowed = `ts-surety${isFile ? ", trusted layers and files under its own folder" : " and trusted layers"}`;
      refuse(specifier.getStart(), `The program imports ${specifier.getText()}. It may import only ${allowed}.`);
    }
    sources.push(source);
  }
  return sources;
}

/** A path in the root that no real file has, so that nothing else can import what is put there. */
export function freeName(workspace: Workspace, stem: string): string {
  const file = path.join(workspace.root, `${stem}.ts`);
  return workspace.resolve(`./${stem}.js`, file) ? freeName(workspace, `${stem}_`) : file;
}

function isSource(file: string): boolean {
  return /(?<!\.d)\.m?[jt]s$/.test(file);
}

function specifiersOf(source: TS.SourceFile): TS.StringLiteral[] {
  return source.statements.flatMap((node) => {
    const specifier = (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier;
    return specifier && ts.isStringLiteral(specifier) ? [specifier] : [];
  });
}

/** Other ways to reach a file, and declarations that could change the types that a proof believes of a layer. */
export function forbiddenIn(source: TS.SourceFile): [position: number, message: string] | undefined {
  const [reference] = [...source.referencedFiles, ...source.typeReferenceDirectives, ...source.libReferenceDirectives];
  if (reference) return [reference.pos, "A program cannot hold a /// reference. Remove it."];
  const visit = (node: TS.Node): [number, string] | undefined => {
    const isImport = ts.isImportEqualsDeclaration(node) || ts.isImportTypeNode(node);
    if (isImport || node.kind === ts.SyntaxKind.ImportKeyword || (ts.isMetaProperty(node) && node.name.text === "meta"))
      return [node.getStart(), ONLY_DECLARATIONS];
    if (node.kind === ts.SyntaxKind.DeclareKeyword || ts.isModuleDeclaration(node))
      return [node.getStart(), "A program cannot hold a namespace or a `declare`. Remove it."];
    return ts.forEachChild(node, visit);
  };
  return visit(source);
}
