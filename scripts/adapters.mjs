// The entry points that only pick one plugin out of a built tool, with their declarations.
import fs from "node:fs";

const PLUGIN_TYPES = {
  esbuild: 'import("esbuild").Plugin',
  rollup: 'import("rollup").Plugin',
  rspack: 'import("@rspack/core", { with: { "resolution-mode": "import" } }).RspackPluginInstance',
  vite: 'import("vite", { with: { "resolution-mode": "import" } }).Plugin',
  webpack: 'import("webpack").WebpackPluginInstance',
};

const OPTIONS = `options?: {
  /** A tsconfig or its folder. Default: the tsconfig.json nearest to the bundler's root. */
  project?: string;
}`;
const PURPOSE = "/** Proves the project's entries, embeds their receipts, and attests the bundle. */";

const NEXT = `type Config = import("next").NextConfig;
type Configure = (phase: string, context: { defaultConfig: Config }) => Config | Promise<Config>;
${PURPOSE}
declare function surety(config?: Config | Configure, ${OPTIONS}): Configure;
`;

const namedIn = (place) => `/** Name this module in ${place}. It is not for importing. */
declare const plugin: unknown;
export = plugin;
`;

const NAMED = {
  transformer: ["tspc-plugin", 'a tsconfig\'s "plugins"'],
  editor: ["editor-plugin", 'a tsconfig\'s "plugins"'],
  jest: ["jest-plugin", 'Jest\'s "transform"'],
};

function writeFunction(name, value, declaration) {
  fs.writeFileSync(`dist/${name}.cjs`, `module.exports = ${value};\n`);
  fs.writeFileSync(`dist/${name}.d.cts`, `${declaration}export = surety;\n`);
  fs.writeFileSync(`dist/${name}.js`, `export { default } from "./${name}.cjs";\n`);
  fs.writeFileSync(`dist/${name}.d.ts`, `${declaration}export default surety;\n`);
}

export function writeAdapters() {
  for (const [name, type] of Object.entries(PLUGIN_TYPES)) {
    const declaration = `${PURPOSE}\ndeclare function surety(${OPTIONS}): ${type};\n`;
    writeFunction(name, `require("./bundlers.cjs").${name}`, declaration);
  }
  writeFunction("next", 'require("./next-plugin.cjs").default', NEXT);
  fs.writeFileSync("dist/register.d.cts", "/** Name this module after Node's `--import`. */\nexport {};\n");
  for (const [name, [tool, place]] of Object.entries(NAMED)) {
    fs.writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${tool}.cjs").default;\n`);
    fs.writeFileSync(`dist/${name}.d.cts`, namedIn(place));
  }
}
