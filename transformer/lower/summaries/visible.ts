// The part of a module that can matter outside it. A summary holds no more, so no edit to the rest can change
// another project's proof. That rest is code which never runs, which only reads, or which shares no object with
// anything exported or imported.
import type * as TS from "typescript";
import { keyName } from "../../ir/build.js";
import type { ModuleFacts } from "../../ir/module-facts.js";
import type { Expr, GlobalId } from "../../ir/nodes.js";
import { eachProperty } from "../../ir/walk.js";
import { reachable } from "../../reachable.js";
import { ts } from "../../typescript.js";
import { factsOf } from "../facts.js";
import type { Project } from "../project.js";
import { acts } from "./acts.js";

/** A global, or a top-level statement. */
interface Item {
  /** Whether loading the module runs it. */
  runs: boolean;
  acts: boolean;
  /** Whether it mentions what other modules can get at too. */
  isOpen: boolean;
  mentions: Item[];
  mentionedBy: Item[];
}

/** Built-ins that lead to no object but those that they are given. */
const CLOSED_BUILTIN = /^(console|Math|JSON|Date|Map|Set|Number|String|\w*Error)(\.|$)/;

export function visibleFacts(project: Project, file: TS.SourceFile): ModuleFacts {
  const facts = factsOf(project, file);
  if (!namesEachUse(project, file)) return facts;
  const globals = new Map(facts.globals.map(({ id, init }) => [id, newItem(!isDormant(init))]));
  const statements = facts.statements.map(() => newItem(true));
  for (const { id, init } of facts.globals) read(init, globals.get(id)!, globals);
  facts.statements.forEach((statement, index) => read(statement, statements[index]!, globals));

  const exports = Object.assign(globals.get(facts.module)!, { runs: true, acts: true, isOpen: true });
  const mentioned = (item: Item): Item[] => item.mentions;
  const live = reachable(
    [...globals.values(), ...statements].filter(({ runs }) => runs),
    mentioned,
  );
  const active = reachable(
    [...live].filter((item) => item.acts),
    mentioned,
  );
  const open = [...active].filter(({ isOpen }) => isOpen);
  const connected = reachable(open, (item) => [...item.mentions, ...item.mentionedBy.filter((by) => active.has(by))]);
  const kept = reachable([exports, ...[...connected].filter((item) => item.acts)], mentioned);
  const isKept = ({ id }: { id: GlobalId }): boolean => kept.has(globals.get(id)!);
  return {
    module: facts.module,
    globals: facts.globals.filter(isKept),
    statements: facts.statements.filter((_, index) => kept.has(statements[index]!)),
    namespaces: facts.namespaces.filter(isKept),
  };
}

/** Not so of a script, whose variables are everyone's, nor of `export =`, nor of JSX, which calls its factory. */
function namesEachUse({ checker }: Project, file: TS.SourceFile): boolean {
  if (!ts.isExternalModule(file) || file.languageVariant === ts.LanguageVariant.JSX) return false;
  return !checker.getSymbolAtLocation(file)?.exports?.has(ts.InternalSymbolName.ExportEquals);
}

function newItem(runs: boolean): Item {
  return { runs, acts: false, isOpen: false, mentions: [], mentionedBy: [] };
}

/** Whether making it runs none of its code. */
function isDormant(init: Expr | undefined): boolean {
  switch (init?.kind) {
    case "block":
      return init.body.every(isDormant);
    case "initialize":
      return isDormant(init.value);
    case "class":
      return !init.parent && [...init.members, ...init.statics].every(({ key }) => isDormant(key));
    default:
      return !init || ["function", "literal", "private", "local"].includes(init.kind);
  }
}

function read(code: Expr | undefined, item: Item, globals: Map<GlobalId, Item>): void {
  // A built-in that is more than called may be replaced, for every module.
  const called = new Set<Expr>();
  eachProperty(code, (holder, key) => {
    if (key !== "kind") return;
    const node = holder as Expr;
    if (node.kind === "call" || node.kind === "new") called.add(node.callee);
    if (node.kind === "class" && node.parent) called.add(node.parent);
    if (node.kind === "binary") called.add(node.right);
    if (node.kind === "invoke" || (node.kind === "get" && keyName(node.key) !== "prototype")) called.add(node.object);
    item.acts ||= acts(node);
    if (node.kind === "global" || node.kind === "assignGlobal") {
      const other = globals.get(node.id);
      other?.mentionedBy.push(item);
      if (other) item.mentions.push(other);
      else item.isOpen = true;
    }
    item.isOpen ||=
      node.kind === "builtin"
        ? !(CLOSED_BUILTIN.test(node.name) && called.has(node))
        : ["api", "unread", "unsupported"].includes(node.kind);
  });
}
