// Makes the summary of one module: the globals that matter outside it, and their facts for the whole-program index.
import path from "node:path";
import type * as TS from "typescript";
import { relativePath } from "../../files.js";
import { emitsCommonJs, importSpecifiers, referencedSource } from "../../internals.js";
import type { GlobalId } from "../../ir/nodes.js";
import { eachProperty } from "../../ir/walk.js";
import { ts } from "../../typescript.js";
import { define, namespaceMembers } from "../definitions.js";
import { factsOf } from "../facts.js";
import { isTypeImport } from "../modules/graph.js";
import { isJson } from "../names.js";
import type { Project } from "../project.js";
import { ID_KEYS, type Import, type Summary, scriptDigest } from "./format.js";
import { type Libraries, isSummarised } from "./libraries.js";
import { visibleFacts } from "./visible.js";

export interface Output {
  /** The text of each script that is made of the module, by path. */
  scripts: Record<string, string>;
  /** Where a source of this project goes: its declaration file, or for JSON its copy. */
  placeOf(file: TS.SourceFile): string | undefined;
}

/** The summary that belongs beside the declaration file of `file`. */
export function summarise(project: Project, libraries: Libraries, file: TS.SourceFile, output: Output): Summary {
  const folder = path.dirname(output.placeOf(file)!);
  const relative = (target: string): string => relativePath(folder, path.resolve(target));
  const imported = importsOf(project, file);
  const data = [...imported.keys()].filter(isJson);
  const facts: Summary["facts"] = [visibleFacts(project, file), ...data.map((each) => factsOf(project, each))];
  const definitions = facts
    .flatMap(({ globals }) => globals.flatMap(({ id }) => [id, ...(project.fieldsOf.get(id) ?? [])]))
    .map((id) => define(project, id, project.origins.get(id)!));
  const span = { ...project.files.span(file), length: 0 };
  const exports = namespaceMembers(project, file).map(([name, target]) => ({
    name,
    value: project.valueOf(target, file, span),
  }));

  const mentioned = new Set<GlobalId>();
  eachProperty([definitions, facts], (node, key) => ID_KEYS.has(key) && mentioned.add(node[key] as GlobalId));
  const policies = project.fileGlobal("policies", file);
  if (mentioned.has(policies)) definitions.push(define(project, policies, project.origins.get(policies)!));

  const scripts = [
    ...Object.entries(output.scripts),
    ...data.map((each) => [output.placeOf(each) ?? each.fileName, each.text] as const),
  ];
  const imports = [...imported].flatMap(([target, specifier]): Import[] => {
    if (!target.isDeclarationFile) {
      const place = isJson(target) ? undefined : output.placeOf(target);
      return place ? [{ path: relative(place), links: [] }] : [];
    }
    if (!isSummarised(target)) return [];
    const isBuiltHere = referencedSource(project.program, target) !== undefined || specifier.startsWith(".");
    const links = linksThrough(libraries, target, mentioned);
    return [{ specifier, ...(isBuiltHere && { path: relative(target.fileName) }), links }];
  });
  return {
    root: relative(project.options.root),
    source: relative(file.fileName),
    scripts: Object.fromEntries(scripts.map(([name, text]) => [relative(name), scriptDigest(name, text)])),
    imports,
    isEsModule: !emitsCommonJs(project.program, file),
    exports,
    definitions,
    facts,
  };
}

/** The files that `file` loads, other than ts-surety's own, each with the specifier that names it. */
function importsOf({ checker, files }: Project, file: TS.SourceFile): Map<TS.SourceFile, string> {
  return new Map(
    importSpecifiers(file).flatMap((specifier) => {
      const target = isTypeImport(specifier)
        ? undefined
        : checker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile);
      return target && files.role(target) === "other" ? [[target, specifier.text] as const] : [];
    }),
  );
}

function linksThrough(libraries: Libraries, file: TS.SourceFile, mentioned: Set<GlobalId>): Import["links"] {
  const links: Import["links"] = [];
  const modules = new Set([libraries.summaryOf(file)]);
  for (const loaded of modules) {
    for (const { name, value } of loaded?.summary.exports ?? []) {
      if (value.kind !== "global") continue;
      if (mentioned.has(value.id)) links.push({ module: loaded!.summary.facts[0].module, name, id: value.id });
      modules.add(libraries.module(value.id));
    }
  }
  return links;
}
