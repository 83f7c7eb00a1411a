// The functions of a file that could take guarantees, each as an entry that states none.
import type * as TS from "typescript";
import type { Analysis } from "../engine/index.js";
import type { Entry } from "../ir/program.js";
import { ts } from "../typescript.js";

export interface Subject {
  entry: Entry;
  isMethod: boolean;
}

export function subjectsIn({ results, lowered, program }: Analysis, file: TS.SourceFile): Subject[] {
  const checker = program.getTypeChecker();
  const entries = results
    .filter(({ sourceFile }) => sourceFile === file)
    .map(({ entry, calls: [call] }) => ({
      entry: { ...entry, guarantees: [] },
      isMethod: call !== undefined && ts.isDecorator(call.parent),
    }));
  const module = checker.getSymbolAtLocation(file);
  const functions = [...lowered.globalsOf(file)].flatMap(([name, id]): Subject[] => {
    const { init, span } = lowered.program.global(id);
    const symbol = checker.tryGetMemberInModuleExports(name, module!);
    const declaration = symbol?.declarations?.findLast((node) => node.getSourceFile() === file);
    if (!symbol || !declaration || !(init?.kind === "function" || ts.isFunctionDeclaration(declaration))) return [];
    const signature = ts.isFunctionDeclaration(declaration)
      ? checker.getSignatureFromDeclaration(declaration)
      : checker.getTypeOfSymbol(symbol).getCallSignatures()[0];
    if (!signature) return [];
    const callee = { kind: "global", id, span } as const;
    return [
      { entry: { name, span, guarantees: [], sees: [], callee, ...lowered.parametersOf(signature) }, isMethod: false },
    ];
  });
  return [...entries, ...functions].sort((a, b) => a.entry.span.start - b.entry.span.start);
}
