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

const NAMED_IN_TSCONFIG = `/** Name this module in a tsconfig's "plugins". It is not for importing. */
declare function plugin(...args: never[]): unknown;
export = plugin;
`;

export function writeAdapters() {
  for (const [name, type] of Object.entries(PLUGIN_TYPES)) {
    fs.writeFileSync(`dist/${name}.cjs`, `module.exports = require("./bundlers.cjs").${name};\n`);
    fs.writeFileSync(`dist/${name}.d.cts`, `${declaration(type)}export = surety;\n`);
    fs.writeFileSync(`dist/${name}.js`, `export { default } from "./${name}.cjs";\n`);
    fs.writeFileSync(`dist/${name}.d.ts`, `${declaration(type)}export default surety;\n`);
  }
  for (const [name, tool] of Object.entries({ transformer: "tspc-plugin", editor: "editor-plugin" })) {
    fs.writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${tool}.cjs").default;\n`);
    fs.writeFileSync(`dist/${name}.d.cts`, NAMED_IN_TSCONFIG);
  }
}
