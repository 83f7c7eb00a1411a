// The tools around a project that would leave its entries without receipts. The doctor reports each, and `init` mends it.
import fs from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { attempt } from "../../transformer/attempt.js";
import { findUp, installedPackage, shown } from "../../transformer/files.js";
import { ts } from "../../transformer/typescript.js";
import { ConfigCode } from "./config-code.js";
import { readConfigText } from "./config-text.js";
import { withValue } from "./json-text.js";
import { NEST_WEBPACK } from "./starter.js";

export interface Gap {
  /** What is wrong, and the way that works. */
  problem: string;
  /** `edit` is given the file's text, or none if it is new. It gives nothing if a person must do it. */
  mend?: { file: string; edit(text: string): string | undefined };
}

interface Manifest {
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** The package that a tsconfig belongs to. */
class Home {
  readonly manifest: Manifest;

  constructor(readonly folder: string) {
    this.manifest = this.json("package.json");
  }

  path(name: string): string {
    return path.join(this.folder, name);
  }

  text(name: string): string {
    return attempt(() => readConfigText(this.path(name)).text) ?? "";
  }

  json<T extends object>(name: string): Partial<T> {
    return (parse(this.text(name)) as T | undefined) ?? {};
  }

  configOf(tool: string): string | undefined {
    const names = ["ts", "mts", "cts", "js", "mjs", "cjs", "json"].map((extension) => `${tool}.config.${extension}`);
    return names.find((name) => fs.existsSync(this.path(name)));
  }

  /** In the file, or in one that it imports by a path. */
  mentions(name: string, pattern: RegExp): boolean {
    const options = { allowJs: true, moduleResolution: ts.ModuleResolutionKind.Bundler };
    const imported = ts
      .preProcessFile(this.text(name), true, true)
      .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
      .map(({ fileName }) => ts.resolveModuleName(fileName, this.path(name), options, ts.sys).resolvedModule);
    const texts = imported.map((found) => (found && ts.sys.readFile(found.resolvedFileName)) ?? "");
    return [this.text(name), ...texts].some((text) => pattern.test(text));
  }

  get usesNest(): boolean {
    return fs.existsSync(this.path("nest-cli.json"));
  }

  get usesNext(): boolean {
    return "next" in { ...this.manifest.dependencies, ...this.manifest.devDependencies };
  }

  /** Then whatever compiles with the project's TypeScript runs the plugin. */
  get patchesTypeScript(): boolean {
    return isPatched() || this.commands().some(([, command]) => command.startsWith("ts-patch install"));
  }

  /** Each command of each script, without `npx` or variables before it. */
  commands(): [script: string, command: string][] {
    return Object.entries(this.manifest.scripts ?? {}).flatMap(([name, script]) =>
      script.split(/[;&|]+/).map((each): [string, string] => [name, each.trim().replace(/^(npx\s+|\w+=\S*\s+)*/, "")]),
    );
  }
}

/** `ts-patch install` marks the TypeScript that it patches, whose `tsc` then runs plugins. */
const isPatched = (): boolean => "tsp" in ts || "originalCreateProgram" in ts;

export function gapsAround(root: string): Gap[] {
  const folder = findUp(root, "package.json");
  if (!folder) return [];
  const home = new Home(folder);
  return [scriptGaps, bundlerGaps, jestGaps, nextGaps, nestGaps].flatMap((find) => find(home));
}

/** The command that builds the project, where a framework has one. */
export function frameworkBuild(root: string): string | undefined {
  const home = new Home(findUp(root, "package.json") ?? root);
  if (home.usesNext) return "npx next build";
  return home.usesNest ? "npm run build" : undefined;
}

const COMMANDS: [isIt: (command: string) => boolean, problem: string][] = [
  [
    (command) =>
      /^(tsc|tsgo)(\s|$)/.test(command) && !/--(noEmit|emitDeclarationOnly|clean)\b/.test(command) && !isPatched(),
    "runs stock tsc, which ignores the plugin. Use tspc or surety build, or add --noEmit.",
  ],
  [(command) => /^swc\s/.test(command), "runs SWC, which cannot add receipts. Use tspc or surety build."],
  [
    (command) => /^tsx\s(.*\s)?src\//.test(command),
    "runs tsx, which cannot add receipts. Use node --import ts-surety/register.",
  ],
  [
    (command) => /^(tsc-alias|tscpaths)(\s|$)/.test(command),
    'changes the output after it is attested, so surety verify refuses it. List typescript-transform-paths in "plugins" and build with tspc, or use the "imports" of package.json.',
  ],
];

function scriptGaps(home: Home): Gap[] {
  return home.commands().flatMap(([script, command]) =>
    COMMANDS.filter(([isIt]) => isIt(command)).map(([, problem]) => ({
      problem: `The script "${script}" of ${shown(home.path("package.json"))} ${problem}`,
    })),
  );
}

const PLUGINS = { vite: "vite", vitest: "vite", rollup: "rollup", webpack: "webpack", rspack: "rspack" };

function bundlerGaps(home: Home): Gap[] {
  return Object.entries(PLUGINS).flatMap(([tool, plugin]) => {
    const name = home.configOf(tool);
    if (!name || home.mentions(name, /ts-surety\/|ts-patch/)) return [];
    if (tool === "webpack" && (home.usesNest || home.patchesTypeScript)) return [];
    const [file, from] = [home.path(name), `ts-surety/${plugin}`];
    const problem = `${shown(file)} does not use ${from}, so entries get no receipts. Put it first in "plugins".`;
    return { problem, mend: { file, edit: (text) => new ConfigCode(file, text).withPlugin("surety", from) } };
  });
}

function jestGaps(home: Home): Gap[] {
  const name = home.configOf("jest") ?? "package.json";
  const text = name === "package.json" ? JSON.stringify(home.json<{ jest: object }>(name).jest ?? {}) : home.text(name);
  if (!/ts-jest|@swc\/jest|next\/jest/.test(text) || /ts-surety\/|ts-patch/.test(text)) return [];
  if (text.includes("ts-jest") && home.patchesTypeScript) return [];
  const file = home.path(name);
  const problem = `Under the Jest of ${shown(file)}, entries get no receipts. Name "ts-surety/jest" in its "transform".`;
  // The value of a pattern in `transform`. A preset, or options, are left to a person.
  const plain = /(\$["']\s*:\s*["'])ts-jest(?=["'])/g;
  const edit = (old: string): string | undefined =>
    old.match(plain) ? old.replace(plain, "$1ts-surety/jest") : undefined;
  return [{ problem, mend: { file, edit } }];
}

function nextGaps(home: Home): Gap[] {
  const name = home.configOf("next") ?? "next.config.mjs";
  if (!home.usesNext || home.mentions(name, /ts-surety\/next/)) return [];
  const file = home.path(name);
  const problem = `Next.js gives entries no receipts. In ${shown(file)}, export withSurety(config), from ts-surety/next.`;
  const edit = (text: string): string | undefined =>
    new ConfigCode(file, text || "export default {};\n").wrapped("withSurety", "ts-surety/next");
  return [{ problem, mend: { file, edit } }];
}

interface NestOptions {
  builder?: string | { type?: string };
  webpack?: boolean;
  webpackConfigPath?: string;
}

function nestGaps(home: Home): Gap[] {
  if (!home.usesNest) return [];
  const { builder, webpack, webpackConfigPath } =
    home.json<{ compilerOptions: NestOptions }>("nest-cli.json").compilerOptions ?? {};
  const configured = webpack ? "webpack" : ((typeof builder === "string" ? builder : builder?.type) ?? "tsc");
  const builders = home
    .commands()
    .map(([, command]) => command)
    .filter((command) => /^nest (build|start)\b/.test(command))
    .map(
      (command) => /\s(?:(?:-b|--builder)[\s=]+|--(?=(?:webpack|tsc)(?:\s|$)))(\w+)/.exec(command)?.[1] ?? configured,
    );
  const uses = (name: string): boolean => (builders.length > 0 ? builders : [configured]).includes(name);
  const gaps: Gap[] = [];

  if (uses("swc")) {
    const ways = 'Use its "tsc" builder, or "webpack", which can compile with swc-loader.';
    gaps.push({
      problem: `Nest's SWC builder takes no plugin, so it proves nothing, and every entry refuses to run. ${ways}`,
    });
  }
  const config = webpackConfigPath ?? "webpack.config.js";
  if (uses("webpack") && !home.mentions(config, /ts-surety\/webpack/) && !home.patchesTypeScript) {
    const file = home.path(config);
    const problem = `Nest's webpack builder needs ts-surety/webpack first in the "plugins" of ${shown(file)}.`;
    // A list that is added to a configuration would take the place of Nest's own.
    gaps.push({ problem, mend: { file, edit: (text) => (text ? undefined : NEST_WEBPACK) } });
  }
  if (uses("tsc") && !home.patchesTypeScript) {
    const { prebuild } = home.manifest.scripts ?? {};
    const script = ["ts-patch install -s", prebuild].filter(Boolean).join(" && ");
    const problem = `Nest's tsc builder ignores the plugin until TypeScript is patched. Make "${script}" the "prebuild" script.`;
    gaps.push({
      problem,
      mend: { file: home.path("package.json"), edit: (text) => withValue(text, ["scripts", "prebuild"], script) },
    });
  }
  if (uses("tsc") && !installedPackage("ts-patch", home.folder))
    gaps.push({ problem: "Nest's tsc builder needs ts-patch. Install 3 for TypeScript 5.9, or 4 for 6." });
  return gaps;
}
