// Tells the runtime where a layer's module starts and ends, so that it may take its names again when a host evaluates
// it again (runtime/registry.ts). Only such a host gets these marks.
import path from "node:path";
import { EVALUATING } from "../../../runtime/mark-format.js";
import { namedPackage } from "../../attest/packages.js";
import { directivesIn } from "../../emit/additions.js";
import { isTyped } from "../../emit/marks.js";
import { relativePath } from "../../files.js";
import { ts } from "../../typescript.js";

export function reloadingMarks(fileName: string, text: string, root: string): [position: number, text: string][] {
  const file = ts.createSourceFile(fileName, text, ts.ScriptTarget.Latest);
  const first = file.statements[directivesIn(file.statements)];
  if (!first) return [];
  const { name = "", home = root } = namedPackage(path.dirname(fileName)) ?? {};
  const id = JSON.stringify(`${name}/${relativePath(home, fileName)}`);
  const mark = `;(globalThis${isTyped(file) ? " as any" : ""})[${JSON.stringify(EVALUATING)}]?.`;
  return [
    [first.getStart(file), `${mark}(${id}, true); `],
    [file.statements.at(-1)!.end, `${mark}(${id}, false);`],
  ];
}
