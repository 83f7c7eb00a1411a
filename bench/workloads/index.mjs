// Each workload is a project. Its tsconfig.json has the plugin, and its tsconfig.plain.json does not.
import fs from "node:fs";
import path from "node:path";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { distinctSends, ENTRIES_PER_FILE, independentBranches, serviceEntries, smallProgram } from "./entries.mjs";
import { ordinaryModule } from "./modules.mjs";

const MODULES = 500;

const files = (count, file) => Object.fromEntries(Array.from({ length: count }, (_, n) => file(n)));

const service = (entries) => ({
  ...files(MODULES, (n) => [`modules/m${n}.ts`, ordinaryModule(n)]),
  ...files(entries / ENTRIES_PER_FILE, (n) => [`entries/e${n}.ts`, serviceEntries(n, (n * 7) % MODULES)]),
});

/** Twenty files of entries, with the modules that they use. */
const mailers = (contract) => ({
  ...files(20, (n) => [`modules/m${n}.ts`, ordinaryModule(n)]),
  ...files(20, (n) => [`entries/e${n}.ts`, serviceEntries(n, n).replaceAll(/\[(?=email\.)/g, `[${contract}`)]),
});

const single = (text) => ({ "entries/main.ts": text });

export const WORKLOADS = {
  modules: () => service(0),
  service: () => service(200),
  "service-2000": () => service(2000),
  "sends-10": () => single(distinctSends(10)),
  "sends-1000": () => single(distinctSends(1000)),
  "branches-10": () => single(independentBranches(10)),
  "branches-1000": () => single(independentBranches(1000)),
  mailers: () => mailers(""),
  "mailers-flows": () => mailers("email.noAgeSent(), "),
  small: () => single(smallProgram(0)),
};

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
  const config = (compilerOptions) => JSON.stringify({ compilerOptions, include: ["src"] }, null, 2);
  write("package.json", '{ "type": "module" }');
  write("tsconfig.json", config({ ...OPTIONS, plugins: [PLUGIN] }));
  write("tsconfig.plain.json", config(OPTIONS));
  for (const [file, text] of Object.entries(WORKLOADS[name]())) write(`src/${file}`, text);
  fs.cpSync(path.join(import.meta.dirname, "trusted"), path.join(dir, "src/trusted"), { recursive: true });
  if (!fs.existsSync(path.join(dir, "node_modules"))) linkToolchain(dir);
  return dir;
}
