// Reads one summary, checks it against the JavaScript beside it, and restates it for the proving project.
import fs from "node:fs";
import path from "node:path";
import { attempt } from "../../attempt.js";
import { relativePath } from "../../files.js";
import type { Expr, Node } from "../../ir/nodes.js";
import { eachProperty } from "../../ir/walk.js";
import type { Project } from "../project.js";
import { ID_KEYS, type Summary, decodeSummary, scriptDigest, summaryFile } from "./format.js";

export interface Loaded {
  declarationFile: string;
  summary: Summary;
  checksum: string;
}

/** What is wrong with a summary, as the two halves of an `unsupported`. */
export interface Fault {
  construct: string;
  instead: string;
}

const REBUILD = "Rebuild it with `tspc` and the ts-surety plugin, with `declaration` on, or reinstall it.";

const FAULTS = {
  missing: ["is missing", `${REBUILD} Publish its *.surety.json files with it.`],
  corrupt: ["is corrupt", REBUILD],
  newer: ["is in a newer format", "Upgrade ts-surety in this project."],
  older: ["is in an older format", REBUILD],
  stale: ["is stale: it does not match the JavaScript", `${REBUILD} Do not edit or minify its output.`],
  relinked: ["is stale: a package that it imports has changed its exports", REBUILD],
  duplicate: ["differs from that of another copy of the package", "Install one version, and import one build of it."],
} as const;

export function fault(project: Project, declarationFile: string, kind: keyof typeof FAULTS): Fault {
  const [what, instead] = FAULTS[kind];
  const owner = project.files.packageOf(declarationFile);
  const file = relativePath(owner?.folder ?? project.options.root, declarationFile);
  const subject = owner ? `the package "${owner.name}", whose summary of ${file}` : `${file}, whose summary`;
  return { construct: `${subject} ${what}`, instead };
}

export function loadSummary(project: Project, declarationFile: string): Loaded | Fault {
  const text = read(summaryFile(declarationFile));
  const decoded = text === undefined ? "missing" : decodeSummary(text);
  if (typeof decoded === "string") return fault(project, declarationFile, decoded);
  const folder = path.dirname(declarationFile);
  const isCurrent = ([name, digest]: [string, string]): boolean => digestOf(path.resolve(folder, name)) === digest;
  if (!Object.entries(decoded.summary.scripts).every(isCurrent)) return fault(project, declarationFile, "stale");
  restate(project, decoded.summary, declarationFile);
  return { declarationFile, ...decoded };
}

/** The files that a summary describes. */
export function scriptsOf({ declarationFile, summary }: Loaded): string[] {
  return Object.keys(summary.scripts).map((name) => path.resolve(path.dirname(declarationFile), name));
}

/** A model is that of the version which is installed now, whichever the package was built against. */
function reimport({ models }: Project, node: Node<"global">, declarationFile: string): Expr {
  const { route, isDestructured } = node.imported!;
  const found = models.follow(route, declarationFile);
  if (found?.kind === "modelled") return models.valueOf(found, node.span, isDestructured);
  const construct = `"${route[0]}", which a package imports and which has no model here`;
  const missing = {
    kind: "unsupported",
    construct,
    instead: "Install it, and list its model under `models`.",
  } as const;
  return { ...(found ?? missing), span: node.span };
}

function restate(project: Project, summary: Summary, declarationFile: string): void {
  const { options, files } = project;
  const folder = path.dirname(declarationFile);
  const root = path.resolve(folder, summary.root);
  const source = path.resolve(folder, summary.source);
  // A summary cannot borrow trust by naming a source in another package.
  const isOwnSource = files.packageOf(source)?.folder === files.packageOf(declarationFile)?.folder;
  const trusted = options.trusted(declarationFile) || (isOwnSource && options.trusted(source));
  const paths = new Map<string, string>();
  const rebase = (file: string): string => {
    if (!paths.has(file)) paths.set(file, relativePath(options.root, path.resolve(root, file)));
    return paths.get(file)!;
  };
  eachProperty(summary, (node, key) => {
    const value = node[key];
    if (key === "trusted") node[key] = trusted;
    if ((value as Node<"global"> | null)?.imported)
      node[key] = reimport(project, value as Node<"global">, declarationFile);
    if (typeof value !== "string") return;
    if (key === "file") node[key] = rebase(value);
    // Outside any package, an id starts with a path from the project's root.
    if (ID_KEYS.has(key)) node[key] = value.replace(/(?<=^|#\S* )\.\/[^#]*/g, (file) => `./${rebase(file)}`);
  });
}

function read(file: string): string | undefined {
  const isFile = fs.statSync(file, { throwIfNoEntry: false })?.isFile();
  return isFile ? new TextDecoder().decode(fs.readFileSync(file)) : undefined;
}

function digestOf(file: string): string | undefined {
  return attempt(() => scriptDigest(file, fs.readFileSync(file, "utf8")));
}
