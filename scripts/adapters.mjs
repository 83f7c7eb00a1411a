// The entry points that only pick one plugin out of a built tool, with their declarations.
import fs from "node:fs";

const PLUGIN_TYPES = {
  esbuild: 'import("esbuild").Plugin',
  rollup: 'import("rollup").Plugin',
  vite: 'import("vite", { with: { "resolution-mode": "import" } }).Plugin',
  webpack: 'import("webpack").WebpackPluginInstance',
};

const declaration = (type) => `/** Proves the project's entries, embeds their receipts, and attests the bundle. */
declare function surety(options?: {
  /** A tsconfig or its folder. Default: the tsconfig.json nearest to the bundler's root. */
  project?: string;
}): ${type};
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

export function writeAdapters() {
  for (const [name, type] of Object.entries(PLUGIN_TYPES)) {
    fs.writeFileSync(`dist/${name}.cjs`, `module.exports = require("./bundlers.cjs").${name};\n`);
    fs.writeFileSync(`dist/${name}.d.cts`, `${declaration(type)}export = surety;\n`);
    fs.writeFileSync(`dist/${name}.js`, `export { default } from "./${name}.cjs";\n`);
    fs.writeFileSync(`dist/${name}.d.ts`, `${declaration(type)}export default surety;\n`);
  }
  for (const [name, [tool, place]] of Object.entries(NAMED)) {
    fs.writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${tool}.cjs").default;\n`);
    fs.writeFileSync(`dist/${name}.d.cts`, namedIn(place));
  }
}
