// Bundles the programs that run at build time. They are CommonJS, since ts-patch loads a plugin with `require`, and
// they share their code, so that the package holds the prover once and each program loads only what it uses.
import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { build, transform } from "esbuild";

/** Those that every build loads, and those of the gate, since the runtime's package has no dependencies. */
const INLINED = ["@eslint-community/regexpp", "js-tokens", "jsonc-parser", "semver", "valibot"];
const FILE_URL = 'const __fileUrl = require("node:url").pathToFileURL(__filename).href;';

const externals = {
  name: "externals",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^/ }, ({ path: name, resolveDir, kind }) => {
      if (kind === "entry-point" || INLINED.includes(name)) return undefined;
      if (isBuiltin(name) || !name.startsWith(".")) return { path: name, external: true };
      const file = path.relative(".", path.join(resolveDir, name)).replaceAll(path.sep, "/");
      return file.startsWith("runtime/") ? { path: `./${file.replace(/\.js$/, ".cjs")}`, external: true } : undefined;
    }),
};

/** Gives esbuild's account of each file. It only splits ES modules, so they are converted afterwards. */
export async function bundleTools(entryPoints, define) {
  const { outputFiles, metafile } = await build({
    entryPoints,
    define,
    ...{ bundle: true, splitting: true, format: "esm", platform: "node", target: "node20", logLevel: "warning" },
    ...{ outdir: "dist", outExtension: { ".js": ".cjs" }, chunkNames: "part-[name]-[hash]", write: false },
    mainFields: ["module", "main"],
    metafile: true,
    plugins: [externals],
  });
  fs.mkdirSync("dist", { recursive: true });
  for (const stale of fs.readdirSync("dist").filter((name) => name.startsWith("part-"))) fs.rmSync(`dist/${stale}`);
  for (const { path: file, text } of outputFiles) {
    const banner = `"use strict";${text.includes("__fileUrl") ? FILE_URL : ""}`;
    // The extension gives default imports the meaning that they have in Node.
    const { code } = await transform(text, { format: "cjs", platform: "node", sourcefile: "tool.mjs", banner });
    fs.writeFileSync(file, code);
  }
  fs.writeFileSync("dist/LICENSES.txt", INLINED.map(licenceOf).join("\n\n"));
  return metafile.outputs;
}

function licenceOf(name) {
  const home = path.join("node_modules", name);
  const file = fs.readdirSync(home).find((each) => each.startsWith("LICENSE"));
  return `${name}\n\n${fs.readFileSync(path.join(home, file), "utf8")}`;
}
