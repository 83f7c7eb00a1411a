import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import type * as TS from "typescript";
import { attempt } from "../transformer/attempt.js";
import { findPluginEntry, TRANSFORM } from "../transformer/engine/options.js";
import { findUp, installedPackage, realPath, relativePath, shown, writeAtomically } from "../transformer/files.js";
import { linkerProblem } from "../transformer/integrations/linker.js";
import { loadTypeScript } from "../transformer/integrations/load-typescript.js";
import { findConfig, readConfig } from "../transformer/integrations/project.js";
import { ConfigurationError, printable } from "../transformer/report/catalogue.js";
import { ts } from "../transformer/typescript.js";
import { PROJECT_OPTION } from "./command.js";
import { readConfigText } from "./setup/config-text.js";
import { appended } from "./setup/json-text.js";
import { ENTRY, LAYER, newConfig } from "./setup/starter.js";
import { patchFits, toolchainOf } from "./setup/toolchain.js";
import { frameworkBuild, type Gap, gapsAround } from "./setup/tools.js";

export const usage = `Usage: surety init [-p PROJECT]

Adds the plugin to a tsconfig, with a first layer and an entry that proves, and to the configuration of Nest, Next.js,
Jest, Vite, Vitest, Rollup, webpack or Rspack. It replaces no file, and changes nothing in a project that has the plugin.

  -p, --project  A tsconfig or its folder. Default: ./tsconfig.json, which is made if there is none`;

const say = (text: string): void => console.log(printable(text));

export function run(args: string[]): number {
  const { project } = parseArgs({ args, options: PROJECT_OPTION }).values;
  const file = project === undefined ? path.resolve("tsconfig.json") : findConfig(project);
  const root = path.dirname(file);
  loadTypeScript(root);
  if (!fs.existsSync(file)) writeAtomically(file, newConfig(installedPackage("@types/node", root) !== undefined));
  const config = readConfig(file, undefined, { mayBeEmpty: true });
  if (findPluginEntry(config.options.plugins)) say(`${shown(file)} already uses ts-surety. Nothing was changed.`);
  else {
    setUp(file, config);
    gapsAround(root).forEach(mend);
  }
  for (const { problem } of gapsAround(root)) say(problem);
  if (!installedPackage("ts-surety", root)) say(linkerProblem(root) ?? "Install the runtime: npm install ts-surety");
  const framework = frameworkBuild(root);
  if (framework) say(`Build with: ${framework}`);
  else sayCompiler(root, project);
  return 0;
}

function sayCompiler(root: string, project: string | undefined): void {
  const toolchain = toolchainOf(root);
  const target = project === undefined ? "" : ` -p ${project}`;
  say(`Build with: npx ${patchFits(toolchain) ? "tspc" : "surety build"}${target}`);
  if (toolchain.fittingPatch && !patchFits(toolchain))
    say(`To build with tspc instead: npm install --save-dev ts-patch@${toolchain.fittingPatch}`);
}

function mend({ mend }: Gap): void {
  if (!mend) return;
  const isNew = !fs.existsSync(mend.file);
  const old = isNew ? { text: "", encode: Buffer.from } : attempt(() => readConfigText(mend.file));
  const text = old && mend.edit(old.text);
  if (!text) return;
  writeAtomically(realPath(mend.file), old.encode(text));
  say(`${isNew ? "Wrote" : "Added ts-surety to"} ${shown(mend.file)}`);
}

function setUp(file: string, config: TS.ParsedCommandLine): void {
  const root = path.dirname(file);
  if (config.fileNames.length === 0 && config.projectReferences?.length)
    throw new ConfigurationError("setup", `${shown(file)} only lists other projects. Name one of them with -p.`);
  const { folder, isIncluded } = sourceFolder(root, config);
  const starters = Object.entries({ "trusted/notices.ts": LAYER, "first-entry.ts": ENTRY }).map(
    ([name, text]) => [path.join(folder, name), text] as const,
  );
  const taken = starters.find(([name, text]) => fs.existsSync(name) && fs.readFileSync(name, "utf8") !== text);
  if (taken) throw new ConfigurationError("setup", `${shown(taken[0])} is in the way. Move it, and run this again.`);

  const trusted = [`./${relativePath(root, path.join(folder, "trusted"))}`];
  const plugin = { transform: TRANSFORM, transformProgram: true, name: "ts-surety/editor", trusted, strict: true };
  const { text: written, encode } = readConfigText(file);
  let text = appended(written, ["compilerOptions", "plugins"], plugin, config.options.plugins);
  for (const [name, content] of starters) {
    if (!isIncluded) text = appended(text, ["files"], relativePath(root, name), config.raw.files);
    writeAtomically(name, content);
    say(`Wrote ${shown(name)}`);
  }
  writeAtomically(realPath(file), encode(text));
  say(`Added the plugin to ${shown(file)}`);

  const owner = findUp(root, "package.json");
  const format = ts.getImpliedNodeFormatForFile(starters[0]![0], undefined, ts.sys, config.options);
  if (owner && config.options.verbatimModuleSyntax && format === ts.ModuleKind.CommonJS)
    say('Under verbatimModuleSyntax, import and export need "type": "module" in package.json. Add it.');
}

/** Where a new file belongs, and whether the project's `include` will pick it up. */
function sourceFolder(root: string, config: TS.ParsedCommandLine): { folder: string; isIncluded: boolean } {
  const included = Object.entries(config.wildcardDirectories ?? {})
    .filter(([, flags]) => flags & ts.WatchDirectoryFlags.Recursive)
    .map(([folder]) => path.resolve(folder));
  const src = path.join(root, "src");
  const usual = path.resolve(config.options.rootDir ?? (fs.existsSync(src) ? src : root));
  const covering = (folder: string): boolean => included.includes(folder) || included.includes(root);
  const folder = [usual, src].find(covering) ?? included[0];
  return { folder: folder ?? usual, isIncluded: folder !== undefined };
}
