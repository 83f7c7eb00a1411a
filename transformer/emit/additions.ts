// All that a build adds to its sources: receipts, and marks for the door. The compiler takes each addition as a syntax
// tree (embed.ts), and a bundler as text.
import path from "node:path";
import type * as TS from "typescript";
import { MARK } from "../../runtime/mark-format.js";
import { encodeReceipt } from "../../runtime/receipt.js";
import type { Analysis } from "../engine/index.js";
import type { Marked } from "../ir/program.js";
import { decoratorsOf, nodeAt } from "../lower/syntax.js";
import { ts } from "../typescript.js";
import { type Addition, isTyped, Marker } from "./marks.js";
import type { Issued } from "./receipts.js";

export type Additions = Map<TS.SourceFile, Addition[]>;

/** With `copy`, another program's file that has the text of one of these, gives the additions to that alone. */
export function additionsFor(analysis: Analysis, issued: Issued[], copy?: TS.SourceFile): Additions {
  const { program, scope } = analysis;
  const additions: Additions = new Map();
  const markerOf = (file: TS.SourceFile): Marker => new Marker(file, program.getCompilerOptions());
  const original = copy && program.getSourceFile(path.resolve(copy.fileName));
  const targetOf = (file: TS.SourceFile): TS.SourceFile | undefined =>
    !copy ? file : file === original ? copy : undefined;
  for (const marked of marksOf(analysis)) {
    const file = targetOf(program.getSourceFile(path.resolve(scope.root, marked.span.file))!);
    if (!file) continue;
    if (!additions.has(file)) additions.set(file, [markerOf(file).runtimeImport()]);
    additions.get(file)!.push(...markerOf(file).additions(marked));
  }
  for (const { receipt, ...found } of issued) {
    const sourceFile = targetOf(found.sourceFile);
    if (!sourceFile) continue;
    const span = { start: found.call.getStart(), length: found.call.getWidth() };
    const call = nodeAt(sourceFile, span, ts.isCallExpression)!;
    // A method's `this` is that of the call.
    const isMethod = ts.findAncestor(call, (node) => ts.isDecorator(node) || (ts.isStatement(node) && "quit"));
    const names = Object.keys(receipt.door?.variables ?? {}).filter((name) => name !== "this" || !isMethod);
    const readers = names.length > 0 ? markerOf(sourceFile).readers(names) : undefined;
    if (!additions.has(sourceFile)) additions.set(sourceFile, []);
    additions.get(sourceFile)!.push({ kind: "receipt", node: call, text: encodeReceipt(receipt), readers });
  }
  return additions;
}

/** Each once, with the readers of every proof, and in an order that does not depend on the entries'. */
function marksOf({ results }: Analysis): Marked[] {
  const merged = new Map<string, Marked>();
  for (const marked of results.flatMap(({ accepted }) => accepted?.marks ?? [])) {
    const key = `${marked.id} ${marked.kind}`;
    merged.set(key, { ...marked, readers: [...new Set([...marked.readers, ...(merged.get(key)?.readers ?? [])])] });
  }
  return [...merged.keys()].sort().map((key) => merged.get(key)!);
}

/** How many of the statements are directives, such as `"use server"`, which must stay first. */
export function directivesIn(statements: readonly TS.Statement[]): number {
  const index = statements.findIndex((each) => !ts.isExpressionStatement(each) || !ts.isStringLiteral(each.expression));
  return index < 0 ? statements.length : index;
}

/** The additions to a file as text, each with its position. None holds a line break, so no line moves. */
export function insertionsFor(
  file: TS.SourceFile,
  additions: readonly Addition[],
  isCompiled = false,
): [position: number, text: string][] {
  const printer = ts.createPrinter();
  const print = (node: TS.Node): string =>
    printer.printNode(ts.EmitHint.Unspecified, node, file).replace(/\r?\n */g, " ");
  return additions.flatMap((addition): [number, string][] => {
    const { node } = addition;
    switch (addition.kind) {
      case "receipt": {
        const args = [JSON.stringify(addition.text), ...(addition.readers ? [print(addition.readers)] : [])].join(", ");
        // A loader may type-check this text, and the public signatures have no parameter for a receipt.
        const text = isTyped(file) ? `...([${args}] as unknown as [])` : args;
        return [[(node as TS.CallExpression).arguments.at(-1)!.end, `, ${text}`]];
      }
      case "wrap":
        return [
          [node.getStart(), `(${print(addition.callee)})(`],
          [node.end, `, ${print(addition.label)})`],
        ];
      case "beside":
        if (addition.isForCompiler && !isCompiled) return [];
        return [[addition.side === "before" ? node.getStart() : node.end, `;${print(addition.statement)} `]];
      case "decorator":
        return [[decoratorsOf(node).at(-1)!.end, ` ${print(addition.decorator)} `]];
      case "statement": {
        if (ts.isClassLike(node)) return [[node.members.pos, ` static { ${print(addition.statement)} }`]];
        const { statements } = node as TS.Block;
        return [[statements[directivesIn(statements)]!.getStart(), `;${print(addition.statement)} `]];
      }
    }
  });
}

/** Whether a source holds what `insertionsFor` gives. */
export function hasAdditions(text: string): boolean {
  return text.includes(JSON.stringify(MARK)) || text.includes(String.raw`"{\"assumptions\":`);
}
