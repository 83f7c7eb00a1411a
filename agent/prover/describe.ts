// The layers as declarations: what a model needs to write a program, and none of the effects' bodies.
import type * as TS from "typescript";
import { ts } from "../../transformer/typescript.js";
import { offersOf, type Offer } from "./globals.js";
import { READY_MADE, type Workspace } from "./workspace.js";

const PATHS = `// These contracts are for any effect, as in contracts.under(files.write, "path", ["notes"]).
// A path names an argument: "1" is the second, and "path" a property of the first. "paths.*" is each element of a
// list, and "*" each argument. A missing value breaks the contract, unless its step ends in "?", as in "cc?.*".
`;

export function describeLayers(workspace: Workspace): string {
  const program = workspace.layersAlone();
  const checker = program.getTypeChecker();
  const namespaces = offersOf(workspace, program).map(({ name, specifier, exports }) => {
    const members = exports.flatMap((member) => declare(member, checker)).join("\n");
    const heading = `// In a module: import * as ${name} from ${JSON.stringify(specifier)};`;
    return `${specifier === READY_MADE ? PATHS : ""}${heading}\ndeclare namespace ${name} {\n${members.replace(/^/gm, "  ")}\n}`;
  });
  const { guarantees } = workspace.settings;
  const demanded = guarantees.length > 0 ? [`// Every program must keep: ${guarantees.join(", ")}`] : [];
  return [...namespaces, ...demanded].join("\n\n");
}

function declare({ name, kind, symbol }: Offer["exports"][number], checker: TS.TypeChecker): string[] {
  const [node] = symbol.declarations ?? [];
  if (!node) return [];
  const documentation = ts.displayPartsToString(symbol.getDocumentationComment(checker));
  const notes = [documentation, ...(kind === "other" ? [] : [`@${kind}`, ...specOf(node, kind)])].filter(Boolean);
  const comment = notes.length > 0 ? [`/** ${notes.join(" ").replace(/\s+/g, " ").replaceAll("*/", "*\\/")} */`] : [];
  if (!(symbol.flags & ts.SymbolFlags.Value)) return [...comment, node.getText().replace(/^export /, "")];

  const type = checker.getTypeOfSymbol(symbol);
  const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
  const signatures = type.getCallSignatures().map((one) => checker.signatureToString(one, undefined, flags));
  if (signatures.length > 0) return [...comment, ...signatures.map((signature) => `function ${name}${signature};`)];
  return [...comment, `const ${name}: ${checker.typeToString(type, undefined, flags)};`];
}

/** A contract's claim and words, or an effect's conditions, where the layer's source is at hand. */
function specOf(node: TS.Node, kind: "effect" | "contract"): string[] {
  if (!ts.isVariableDeclaration(node) || !node.initializer || !ts.isCallExpression(node.initializer)) return [];
  const [, build, spec] = node.initializer.arguments;
  const properties = spec && ts.isObjectLiteralExpression(spec) ? spec.properties : [];
  const shown = properties.filter(({ name }) => /^(requires|ensures|says|benign)$/.test(name?.getText() ?? ""));
  return [
    ...(kind === "contract" && build ? [`claim: ${build.getText()};`] : []),
    ...shown.map((one) => `${one.getText()};`),
  ];
}
