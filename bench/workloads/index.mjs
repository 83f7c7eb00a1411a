// Each workload is a project. Its tsconfig.json has the plugin, and its tsconfig.plain.json does not.
import fs from "node:fs";
import path from "node:path";
import { link, linkToolchain, ROOT } from "../../scripts/scratch-project.mjs";
import { distinctSends, ENTRIES_PER_FILE, independentBranches, serviceEntries, smallProgram } from "./entries.mjs";
import { ordinaryModule } from "./modules.mjs";
import { appModule, feature, NEST } from "./nest.mjs";

const MODULES = 500;

const files = (count, file) => Object.fromEntries(Array.from({ length: count }, (_, n) => file(n)));

const ordinary = (count) => files(count, (n) => [`modules/m${n}.ts`, ordinaryModule(n)]);

const service = (entries, modules = MODULES) => ({
  ...ordinary(modules),
  ...files(entries / ENTRIES_PER_FILE, (n) => [`entries/e${n}.ts`, serviceEntries(n, (n * 7) % modules)]),
});

const nest = (entries) => ({
  ...ordinary(MODULES),
  ...Object.assign(...Array.from({ length: entries / ENTRIES_PER_FILE }, (_, n) => feature(n, (n * 7) % MODULES))),
  "app.module.ts": appModule(entries / ENTRIES_PER_FILE),
});

/** Twenty files of entries, with the modules that they use. */
const mailers = (contract) => ({
  ...ordinary(20),
  ...files(20, (n) => [`entries/e${n}.ts`, serviceEntries(n, n).replaceAll(/\[(?=email\.)/g, `[${contract}`)]),
});

const single = (text) => ({ "entries/main.ts": text });

export const WORKLOADS = {
  modules: () => service(0),
  service: () => service(200),
  "service-2000": () => service(2000),
  "modules-5000": () => service(200, 5000),
  nest: () => nest(200),
  "sends-10": () => single(distinctSends(10)),
  "sends-1000": () => single(distinctSends(1000)),
  "branches-10": () => single(independentBranches(10)),
  "branches-1000": () => single(independentBranches(1000)),
  mailers: () => mailers(""),
  "mailers-flows": () => mailers("email.noAgeSent(), "),
  small: () => single(smallProgram(0)),
};

/** What a workload has besides its files: its folder of layers, and any packages and options of its own. */
const SETUPS = { nest: NEST };

const OPTIONS = {
  target: "es2022",
  module: "nodenext",
  types: ["node"],
  strict: true,
  skipLibCheck: true,
  rootDir: "src",
  outDir: "out",
};
const PLUGIN = { transform: "ts-surety/transformer", transformProgram: true, trusted: ["./src/trusted"] };

/** Writes the workload to its own folder under `parent`, and returns that. */
export function writeWorkload(name, parent) {
  const dir = path.resolve(parent, name);
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    fs.writeFileSync(path.join(dir, file), text);
  };
  const { layers = "trusted", packages = [], options } = SETUPS[name] ?? {};
  const config = (more) =>
    JSON.stringify({ compilerOptions: { ...OPTIONS, ...options, ...more }, include: ["src"] }, null, 2);
  write("package.json", '{ "type": "module" }');
  write("tsconfig.json", config({ plugins: [PLUGIN] }));
  write("tsconfig.plain.json", config({}));
  for (const [file, text] of Object.entries(WORKLOADS[name]())) write(`src/${file}`, text);
  fs.cpSync(path.join(import.meta.dirname, layers), path.join(dir, "src/trusted"), { recursive: true });
  if (fs.existsSync(path.join(dir, "node_modules"))) return dir;
  linkToolchain(dir);
  for (const each of packages) link(path.join(ROOT, "node_modules", each), path.join(dir, "node_modules", each));
  return dir;
}
