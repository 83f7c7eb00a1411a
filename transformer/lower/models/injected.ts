// A library's object that reaches an entry from outside. A model's export `$Logger` makes any object of the type
// `Logger` that the door lets in (runtime/library-objects.ts).
import type * as TS from "typescript";
import type { Expr, Span } from "../../ir/nodes.js";
import { describedName } from "../../models/format.js";
import type { Project } from "../project.js";

export interface InjectedObject {
  /** Makes the object. */
  value: Expr;
  /** What the door checks it as. */
  kind: string;
}

/** Nothing unless `type`, as `from` sees it, is one that a model can make. `hooks` are the functions that it may hold. */
export function injectedObject(
  { files, models }: Project,
  type: TS.Type,
  from: TS.SourceFile,
  span: Span,
  hooks: Expr[] = [],
): InjectedObject | undefined {
  for (const symbol of [type.aliasSymbol, type.getSymbol()]) {
    const file = symbol?.declarations?.[0]?.getSourceFile();
    const owner = file?.isDeclarationFile ? files.packageOf(file.fileName) : undefined;
    if (!owner) continue;
    const name = describedName(owner.name);
    const module = models.module(name, from.fileName, file!.fileName);
    const maker = module?.kind === "modelled" ? models.member(module, `$${symbol!.name}`) : undefined;
    if (maker?.kind !== "modelled") continue;
    return {
      value: { kind: "call", callee: models.valueOf(maker, span), args: hooks, span },
      kind: `${name} ${symbol!.name}`,
    };
  }
  return undefined;
}
