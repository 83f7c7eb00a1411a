// Ties the recursive parts of the grammar together.
import type * as TS from "typescript";
import { lowerScope } from "./declarations.js";
import { lowerExpression } from "./expressions.js";
import { shadowsIn } from "./modules/shadows.js";
import type { Project } from "./project.js";
import { lowerStatement } from "./statements.js";
import { type Purpose, Unit } from "./unit.js";

export function newUnit(project: Project, node: TS.Node, purpose: Purpose): Unit {
  const grammar = { expression: lowerExpression, statement: lowerStatement, scope: lowerScope, shadows: shadowsIn };
  return new Unit(project, node.getSourceFile(), purpose, grammar);
}
