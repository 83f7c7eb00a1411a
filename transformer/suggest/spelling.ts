// How a file names a contract: through one of its imports, or else by the contract's own name.
import path from "node:path";
import type * as TS from "typescript";
import type { Analysis } from "../engine/index.js";
import type { GlobalId } from "../ir/nodes.js";
import { ts } from "../typescript.js";

export function spellingsIn(
  { program, lowered, scope }: Analysis,
  file: TS.SourceFile,
): (id: GlobalId) => { name: string; missing?: string } {
  const checker = program.getTypeChecker();
  const spellings = new Map<GlobalId, { name: string; missing?: string }>();
  const imports = file.statements.filter(ts.isImportDeclaration);
  for (const { importClause, moduleSpecifier } of imports) {
    const bindings = importClause?.namedBindings;
    const module = checker.getSymbolAtLocation(moduleSpecifier)?.declarations?.find(ts.isSourceFile);
    if (!bindings || !module) continue;
    for (const [exported, id] of lowered.globalsOf(module)) {
      const local = ts.isNamespaceImport(bindings)
        ? `${bindings.name.text}.${exported}`
        : bindings.elements.find(({ name, propertyName = name }) => propertyName.text === exported)?.name.text;
      if (local) spellings.set(id, { name: local });
      else if (!spellings.has(id)) spellings.set(id, { name: exported, missing: moduleSpecifier.getText() });
    }
  }
  return (id) => {
    const { name, span } = lowered.program.global(id);
    const isOwn = program.getSourceFile(path.resolve(scope.root, span.file)) !== undefined;
    const bundled = isOwn ? undefined : /runtime\/(layers\/\w+)\.ts$/.exec(span.file)?.[1];
    return spellings.get(id) ?? { name, missing: bundled ? `"ts-surety/${bundled}"` : span.file };
  };
}
