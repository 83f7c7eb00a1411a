import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import type * as TS from "typescript";
import { ATTESTATION_FILE } from "../transformer/attest/attestation.js";
import { attestedFolder } from "../transformer/emit/places.js";
import { findPluginEntry, missingPlugin, parseOptions } from "../transformer/engine/options.js";
import { findUp, installedPackage, readJson, shown } from "../transformer/files.js";
import { linkerProblem } from "../transformer/integrations/linker.js";
import { loadTypeScript } from "../transformer/integrations/load-typescript.js";
import { findConfig, projectsFrom } from "../transformer/integrations/project.js";
import { projectOutputs } from "../transformer/internals.js";
import { ConfigurationError, plural, printable } from "../transformer/report/catalogue.js";
import { PROJECT_OPTION } from "./command.js";
import { patchFits, toolchainOf } from "./setup/toolchain.js";
import { gapsAround } from "./setup/tools.js";

export const usage = `Usage: surety doctor [-p PROJECT]

Explains why a build would carry no receipts. It proves nothing: surety check does.

  -p, --project  A tsconfig or its folder. Default: the nearest tsconfig.json

Exit 0: nothing is wrong. Exit 1: something is, and how to fix it. Exit 2: usage, or no readable tsconfig.`;

type Manifest = Partial<Record<"dependencies" | "peerDependencies", Record<string, string>>>;

export function run(args: string[]): number {
  const file = findConfig(parseArgs({ args, options: PROJECT_OPTION }).values.project);
  loadTypeScript(path.dirname(file));
  const projects = [...projectsFrom(file)];
  const users = projects.filter(({ config }) => findPluginEntry(config.options.plugins));
  const folders = [file, ...users.map((project) => project.file)].map((each) => path.dirname(each));
  const hasPlugin = users.length > 0 && projects.every((each) => each.file !== file || users.includes(each));
  const problems = new Set([
    ...(hasPlugin ? [] : [`${missingPlugin(shown(file)).message} surety init does that.`]),
    ...users.flatMap(({ config }) => [...optionProblems(config), ...outputProblems(config)]),
    ...folders.flatMap((folder) => [...compilerProblems(folder), ...gapsAround(folder).map(({ problem }) => problem)]),
    ...runtimeProblems(folders),
  ]);
  for (const problem of problems) console.log(`✗ ${printable(problem)}`);
  console.log(problems.size > 0 ? `${plural(problems.size, "problem")}.` : "Nothing is wrong with the set-up.");
  return problems.size > 0 ? 1 : 0;
}

function optionProblems({ options }: TS.ParsedCommandLine): string[] {
  try {
    parseOptions(findPluginEntry(options.plugins));
    return [];
  } catch (error) {
    if (error instanceof ConfigurationError) return [error.message];
    throw error;
  }
}

function outputProblems(config: TS.ParsedCommandLine): string[] {
  const folder = attestedFolder(config.options);
  if (!folder || fs.existsSync(path.join(folder, ATTESTATION_FILE)) || !projectOutputs(config).some(fs.existsSync))
    return [];
  return [
    `${shown(folder)} has output but no attestation, so stock tsc made it, or the last build failed. Rebuild with tspc or surety build.`,
  ];
}

function compilerProblems(folder: string): string[] {
  const toolchain = toolchainOf(folder);
  const { typescript, tsPatch, fittingPatch } = toolchain;
  if (!tsPatch || patchFits(toolchain)) return [];
  const fix = fittingPatch ? `Install ts-patch@${fittingPatch}.` : "Remove ts-patch, and build with surety build.";
  return [
    `ts-patch ${tsPatch} does not work ${typescript ? `with TypeScript ${typescript}` : "without TypeScript"}. ${fix}`,
  ];
}

/** Follows declared dependencies as Node would, so that it sees through any installer's layout. */
function runtimeProblems(folders: string[]): string[] {
  const linker = linkerProblem(folders[0]!);
  if (linker) return [linker];
  const homes = new Set(folders.flatMap((folder) => findUp(folder, "package.json") ?? []));
  const copies = new Set(folders.flatMap((folder) => installedPackage("ts-surety", folder) ?? []));
  if (copies.size === 0) return ["ts-surety is not installed in the project. Run npm install ts-surety."];
  for (const home of homes) {
    const { dependencies, peerDependencies } = manifestIn(home);
    for (const name of Object.keys({ ...dependencies, ...peerDependencies })) {
      const found = installedPackage(name, home);
      if (found) (name === "ts-surety" ? copies : homes).add(found);
    }
  }
  if (copies.size === 1) return [];
  const places = [...copies].map(shown).join(", ");
  return [
    `There are ${copies.size} copies of the runtime: ${places}. Keep one: run npm dedupe, or align the versions.`,
  ];
}

const manifestIn = (home: string): Manifest => readJson(path.join(home, "package.json")) as Manifest;
