// Makes a build's additions in the compiler's syntax trees. No other node is replaced, so source maps stay as they were.
import type * as TS from "typescript";
import { ts } from "../typescript.js";
import { type Additions, directivesIn } from "./additions.js";
import type { Addition } from "./marks.js";

export function embed(additions: Additions): TS.TransformerFactory<TS.SourceFile> {
  const at = new Map<TS.Node, Addition[]>();
  for (const addition of [...additions.values()].flat()) {
    for (let node: TS.Node | undefined = addition.node; node && !at.has(node); node = node.parent) at.set(node, []);
    at.get(addition.node)!.push(addition);
  }

  return (context) => {
    const visit = (node: TS.Node): TS.Node | TS.Node[] => {
      const here = at.get(ts.getOriginalNode(node));
      if (!here) return node;
      // Each statement is put first, so the last one goes in first.
      const changed = here.reduceRight(add, ts.visitEachChild(node, visit, context));
      const [before, after] = ["before", "after"].map((side) =>
        here.flatMap((each) => (each.kind === "beside" && each.side === side ? each.statement : [])),
      );
      return before!.length + after!.length > 0 ? [...before!, changed, ...after!] : changed;
    };
    return (file) => visit(file) as TS.SourceFile;
  };
}

function add(node: TS.Node, addition: Addition): TS.Node {
  const make = ts.factory;
  switch (addition.kind) {
    case "receipt": {
      if (!ts.isCallExpression(node)) return node;
      const added = [make.createStringLiteral(addition.text, true), ...(addition.readers ? [addition.readers] : [])];
      return make.updateCallExpression(node, node.expression, node.typeArguments, [...node.arguments, ...added]);
    }
    case "wrap":
      return make.createCallExpression(addition.callee, undefined, [node as TS.Expression, addition.label]);
    case "decorator": {
      const { modifiers = [] } = node as TS.MethodDeclaration;
      const all = [...modifiers].toSpliced([...modifiers].findLastIndex(ts.isDecorator) + 1, 0, addition.decorator);
      return make.replaceDecoratorsAndModifiers(node as TS.MethodDeclaration, all);
    }
    case "beside":
      return node;
    case "statement":
      return withFirst(node, addition.statement);
  }
}

function withFirst(node: TS.Node, statement: TS.Statement): TS.Node {
  const make = ts.factory;
  if (ts.isClassLike(node)) {
    const members = [make.createClassStaticBlockDeclaration(make.createBlock([statement])), ...node.members];
    const parts = [node.modifiers, node.name, node.typeParameters, node.heritageClauses, members] as const;
    return ts.isClassDeclaration(node)
      ? make.updateClassDeclaration(node, ...parts)
      : make.updateClassExpression(node, ...parts);
  }
  const { statements } = node as TS.Block;
  const all = ts.setTextRange(
    make.createNodeArray(statements.toSpliced(directivesIn(statements), 0, statement)),
    statements,
  );
  if (ts.isSourceFile(node)) return make.updateSourceFile(node, all);
  return ts.isModuleBlock(node) ? make.updateModuleBlock(node, all) : make.updateBlock(node as TS.Block, all);
}
