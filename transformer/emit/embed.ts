// Appends each receipt to its call. No other node is replaced, so source maps stay as they were.
import type * as TS from "typescript";
import { encodeReceipt } from "../../runtime/receipt.js";
import { ts } from "../typescript.js";
import type { Issued } from "./receipts.js";

export function embedReceipts(issued: Issued[]): TS.TransformerFactory<TS.SourceFile> {
  const receipts = new Map<TS.Node, string>(issued.map(({ call, receipt }) => [call, encodeReceipt(receipt)]));
  const onTheWay = new Set<TS.Node>();
  for (const { call } of issued) {
    for (let node: TS.Node | undefined = call; node; node = node.parent) onTheWay.add(node);
  }

  return (context) => {
    const visit = (node: TS.Node): TS.Node => {
      const original = ts.getOriginalNode(node);
      if (!onTheWay.has(original)) return node;
      const visited = ts.visitEachChild(node, visit, context);
      const receipt = receipts.get(original);
      if (receipt === undefined || !ts.isCallExpression(visited)) return visited;
      const args = [...visited.arguments, context.factory.createStringLiteral(receipt, true)];
      return context.factory.updateCallExpression(visited, visited.expression, visited.typeArguments, args);
    };
    return (file) => visit(file) as TS.SourceFile;
  };
}
