// `ts-surety/next`. Turbopack has no plugins, so receipts come from a loader, which webpack takes too. The build's own
// process has the last word: it proves the project once the compiler is done, and attests what the build leaves.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { attempt } from "../../attempt.js";
import { scriptsIn } from "../../attest/contents.js";
import { writeAtomically } from "../../files.js";
import { BuildFailure } from "../failure.js";
import type { LoaderOptions } from "./next-loader.js";
import type { PluginOptions } from "./session.js";

interface Compiled {
  projectDir: string;
  distDir: string;
}

interface WebpackConfig {
  module: { rules: object[] };
}

interface NextConfig {
  serverExternalPackages?: string[];
  typescript?: { tsconfigPath?: string };
  turbopack?: { rules?: object };
  webpack?(config: WebpackConfig, context: unknown): WebpackConfig;
  compiler?: { runAfterProductionCompile?(compiled: Compiled): Promise<void> };
}

type Configure = (phase: string, context: unknown) => NextConfig | Promise<NextConfig>;

const EXTENSIONS = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];

export default function withSurety(given: NextConfig | Configure = {}, options: PluginOptions = {}): Configure {
  return async (phase, context) => {
    const config = await (typeof given === "function" ? given(phase, context) : given);
    // One runtime serves every route, and the attestation pins it.
    const external = { ...config, serverExternalPackages: ["ts-surety", ...(config.serverExternalPackages ?? [])] };
    const isServing = phase === "phase-development-server";
    if (!isServing && phase !== "phase-production-build") return external;
    return proving(external, options.project ?? config.typescript?.tsconfigPath, isServing);
  };
}

function proving(config: NextConfig, project: string | undefined, isServing: boolean): NextConfig {
  const signal = path.resolve("node_modules/.cache/ts-surety/next");
  // What an earlier run left in Next's caches rests on files that it did not watch, and on its key.
  writeAtomically(signal, randomUUID());
  const options: LoaderOptions = { signal, isServing, ...(project && { project }) };
  const loader = { loader: path.join(import.meta.dirname, "next-loader.cjs"), options };
  const rule = { condition: { not: "foreign" }, loaders: [loader] };
  const test = new RegExp(`\\.(${EXTENSIONS.join("|")})$`);
  return {
    ...config,
    turbopack: { ...config.turbopack, rules: { [`*.{${EXTENSIONS.join()}}`]: rule, ...config.turbopack?.rules } },
    webpack(theirs, context) {
      const result = config.webpack?.(theirs, context) ?? theirs;
      result.module.rules.push({ test, exclude: /node_modules/, enforce: "pre", use: [loader] });
      return result;
    },
    compiler: {
      ...config.compiler,
      async runAfterProductionCompile(compiled) {
        await config.compiler?.runAfterProductionCompile?.(compiled);
        await conclude(compiled, project);
      },
    },
  };
}

async function conclude({ projectDir, distDir }: Compiled, project: string | undefined): Promise<void> {
  // `next start` loads this file too, where only the runtime may be installed.
  const session = new (await import("./session.js")).Session({ project });
  session.root = projectDir;
  const { errors, warnings } = session.prove();
  for (const warning of warnings) console.warn(warning);
  if (errors.length > 0) throw new BuildFailure(errors);
  // Next goes on to move and remove scripts, and has no later hook.
  process.once("exit", (code) => {
    const folder = path.resolve(projectDir, distDir, "server");
    if (code !== 0 || !fs.existsSync(folder)) return;
    const manifests = fs.readdirSync(folder).filter((name) => name.endsWith("manifest.json"));
    const files = [...scriptsIn(folder, { installed: false }), ...manifests].map((name) => path.join(folder, name));
    // Turbopack reaches an external package through a link of its own.
    const aliases = attempt(() => fs.readdirSync(path.join(folder, "../node_modules"))) ?? [];
    session.attest({ folder, files, modules: session.rewrittenFiles(), aliases });
  });
}
