// What `{ provide: TOKEN, ... }` offers to a field that is marked `@Inject(TOKEN)`, where its type says too little.
//
// A proof does not rest on the container's doing so: these are only candidates, and the door refuses any other.
import type * as TS from "typescript";
import type { Analysis } from "../../points-to/analysis.js";
import { spanOf, type Thing } from "../../points-to/graph.js";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import { decoratorsOf, unwrap } from "../syntax.js";
import { markableAt } from "./sources.js";

/** The text of a string, or else the declaration that is named. */
function tokenOf({ checker, names }: Project, node: TS.Expression): string | TS.Node | undefined {
  const type = checker.getTypeAtLocation(unwrap(node));
  if (type.isStringLiteral()) return type.value;
  const target = names.resolve(node);
  return target?.kind === "declared" ? target.declaration : undefined;
}

function offeredBy({ fields }: Thing, unknown: Thing): Thing[] {
  if (fields.has("useExisting")) return [unknown];
  const under = (key: string): readonly Thing[] => fields.get(key)?.things ?? [];
  const made = under("useFactory").flatMap((factory) => factory.signature?.result.things ?? [factory]);
  return [
    ...under("useValue"),
    ...under("useClass").map((each) => each.parts?.instance ?? each),
    ...made.flatMap((each) => (each.kind === "promise" ? each.loose.things : [each])),
  ];
}

export function providedTo(project: Project, index: Analysis, field: TS.Node): Thing[] {
  const tokens = decoratorsOf(field).flatMap(({ expression }) => {
    const [argument] = ts.isCallExpression(expression) ? expression.arguments : [];
    return (argument && tokenOf(project, argument)) ?? [];
  });
  const provides = (thing: Thing): boolean => {
    const literal = thing.fields.has("provide") && markableAt(project, spanOf(thing), ts.isObjectLiteralExpression);
    const property = literal && literal.properties.find(({ name }) => name?.getText() === "provide");
    const token = property && ts.isPropertyAssignment(property) && tokenOf(project, property.initializer);
    return !!token && tokens.includes(token);
  };
  return tokens.length > 0 ? index.records.filter(provides).flatMap((each) => offeredBy(each, index.heap.unknown)) : [];
}
