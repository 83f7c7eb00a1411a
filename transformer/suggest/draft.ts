// The text of a trusted file that adopts one client, for a person to review.
import path from "node:path";
import type * as TS from "typescript";
import { relativePath } from "../files.js";
import { isReference, isTopLevel, walk } from "../lower/syntax.js";
import { ts } from "../typescript.js";
import { type Holder, specifierOf, type Use } from "./uses.js";

export interface Draft {
  /** Of the client, and of its effects. */
  name: string;
  file: string;
  text: string;
  /** Where the program holds the client now. */
  holders: Holder[];
}

const READS = /^(find|get|list|count|retrieve|search|exists|has|read|aggregate|groupBy|head)(?![a-z])/;

const quoted = (texts: readonly string[]): string => texts.map((text) => JSON.stringify(text)).join(", ");

/** The last `new` or call of an initialiser, so that `global.db ?? new Db()` gives `new Db()`. */
function makingOf(holder: Holder): TS.Expression | undefined {
  let value = (holder as Holder & { initializer?: TS.Expression }).initializer;
  while (value && ts.isBinaryExpression(value)) value = value.right;
  return value && (ts.isNewExpression(value) || ts.isCallExpression(value)) ? value : undefined;
}

/** What `code` needs in order to stand in `folder`: imports, and reminders of what cannot be imported. */
function importsFor(checker: TS.TypeChecker, code: TS.Node, folder: string, extension: string): string[] {
  const lines = new Set<string>();
  const fromFolder = (file: string): string => relativePath(folder, file).replace(/^(?!\.\.\/)/, "./");
  const source = code.getSourceFile();
  walk(code, (node) => {
    if (node.kind === ts.SyntaxKind.ThisKeyword) lines.add("// TODO: `this` is not at hand here.");
    const declaration =
      ts.isIdentifier(node) && isReference(node) && checker.getSymbolAtLocation(node)?.declarations?.[0];
    if (
      !declaration ||
      declaration.getSourceFile() !== source ||
      ts.findAncestor(declaration, (outer) => outer === code)
    )
      return;
    const written = specifierOf(declaration);
    const name = node.getText();
    if (written !== undefined) {
      const from = written.startsWith(".") ? fromFolder(path.resolve(path.dirname(source.fileName), written)) : written;
      lines.add(importOf(declaration, name, from));
    } else if (isTopLevel(declaration) && ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export) {
      lines.add(`import { ${name} } from ${quoted([fromFolder(source.fileName).replace(/\.\w+$/, extension)])};`);
    } else lines.add(`// TODO: bring \`${name}\` here.`);
  });
  return [...lines];
}

/** Imports what `declaration` does, as `name`. */
function importOf(declaration: TS.Declaration, name: string, from: string): string {
  const specifier = quoted([from]);
  if (ts.isImportSpecifier(declaration) || ts.isExportSpecifier(declaration) || ts.isBindingElement(declaration)) {
    const exported = (declaration.propertyName ?? declaration.name).getText();
    return `import { ${exported === name ? name : `${exported} as ${name}`} } from ${specifier};`;
  }
  if (ts.isImportClause(declaration)) return `import ${name} from ${specifier};`;
  return ts.isNamespaceImport(declaration)
    ? `import * as ${name} from ${specifier};`
    : `const ${name} = require(${specifier});`;
}

/** The lines that give the client itself the name `original`. */
function originalOf(
  checker: TS.TypeChecker,
  holders: Holder[],
  folder: string,
  extension: string,
): [string[], string[]] {
  const [first] = holders as [Holder];
  const imported = specifierOf(first);
  if (imported !== undefined) return [[importOf(first, "original", imported)], []];
  const making = holders.map(makingOf).find((each) => each);
  if (making) return [importsFor(checker, making, folder, extension), [`const original = ${making.getText()};`]];
  const { type } = first as Holder & { type?: TS.TypeNode };
  const reminder = "// TODO: make the client here, or import it, and inject the adopted one in its place.";
  const declared = `declare const original: ${type?.getText() ?? "object"};`;
  return [type ? importsFor(checker, type, folder, extension) : [], [reminder, declared]];
}

/** `extension` ends a relative import. */
export function draftOf(checker: TS.TypeChecker, name: string, uses: Use[], folder: string, extension: string): Draft {
  const holders = [...new Set(uses.map(({ holder }) => holder!))];
  const calls = uses.filter(({ call }) => call);
  const pathsOf = (some: Use[]): string[] => [...new Set(some.map((use) => use.path.join(".")))].sort();
  const isFunction = (argument: TS.Expression): boolean =>
    checker.getTypeAtLocation(argument).getCallSignatures().length > 0;
  const callingBack = pathsOf(calls.filter(({ call }) => call!.arguments.some(isFunction)));
  const transactions = callingBack.filter((each) => /transaction$/i.test(each));
  const scopes = callingBack.filter((each) => !transactions.includes(each));
  const others = pathsOf(calls).filter((each) => each !== "" && !callingBack.includes(each));
  const benign = others.filter((each) => READS.test(each.split(".").at(-1)!));
  const writes = others.filter((each) => !benign.includes(each));

  const spec = Object.entries({ benign, transactions, scopes })
    .filter(([, paths]) => paths.length > 0)
    .map(([key, paths]) => `  ${key}: [${quoted(paths)}],`);
  const [imports, original] = originalOf(checker, holders, folder, extension);
  const contracts = [
    "",
    `const writes = calls(methods(${name}, ${quoted(writes)}));`,
    "",
    `export const writesAtMost = contract("${name}.writesAtMost", (limit: number) => writes.count().atMost(limit), {`,
    `  says: (limit) => \`Makes at most \${limit} of the calls that ${name} lists as writes\`,`,
    "});",
  ];
  const lines = [
    "// A draft, for review: the prover believes what this file says. Methods were sorted into reads and writes by name.",
    `import { adopt${writes.length > 0 ? ", calls, contract, methods" : ""} } from "ts-surety";`,
    ...imports,
    "",
    ...original,
    `export const ${name} = adopt("${name}", original, {`,
    ...spec,
    "  // Lets code that has no guarantee yet go on using it. Remove this once there is none.",
    '  outsideRuns: "allow",',
    "});",
    ...(writes.length > 0 ? contracts : []),
  ];
  return { name, file: path.join(folder, `${name}.ts`), text: `${lines.join("\n")}\n`, holders };
}
