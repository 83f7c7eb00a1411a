// Packs dist/runtime.tgz: the package for a deployment. It has the runtime, the bundled layers and the commands that
// need no prover. Each script is the full package's own, and so are the entry points, so one attestation fits both.
import fs from "node:fs";
import { isBuiltin } from "node:module";
import os from "node:os";
import path from "node:path";
import { create } from "tar";

const COMMANDS = ["cli/main.ts", "cli/verify.ts", "cli/diff.ts", "cli/keygen.ts", "cli/ledger.ts"];
/** `next start` loads a project's configuration, and with it these. */
const NEXT = ["dist/next.js", "dist/next.cjs", "dist/next-plugin.cjs"];
const LEFT_OUT = ["scripts", "dependencies", "devDependencies", "files", "types", "typesVersions"];

/** `tools` is what `bundleTools` gave. */
export function packRuntime(manifest, tools) {
  const commands = new Set(Object.keys(tools).filter((file) => COMMANDS.includes(tools[file].entryPoint)));
  for (const file of NEXT) commands.add(file);
  for (const file of commands) {
    for (const { path: name, kind, external } of tools[file]?.imports ?? []) {
      if (kind === "dynamic-import" || isBuiltin(name) || name.startsWith("./runtime/")) continue;
      if (external) throw new Error(`${file} imports ${name}, which the runtime's package does not have.`);
      commands.add(name);
    }
  }
  const runtime = fs.readdirSync("dist/runtime", { recursive: true }).filter((name) => /\.c?js$/.test(name));
  const files = ["LICENSE", "dist/LICENSES.txt", ...commands, ...runtime.map((name) => `dist/runtime/${name}`)];

  const { typescript: _, ...peerDependencies } = manifest.peerDependencies;
  const peerDependenciesMeta = Object.fromEntries(
    Object.keys(peerDependencies).map((name) => [name, { optional: true }]),
  );
  const kept = Object.fromEntries(Object.entries(manifest).filter(([field]) => !LEFT_OUT.includes(field)));

  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "surety-runtime-"));
  try {
    for (const file of files) fs.cpSync(file, path.join(cwd, file));
    const text = JSON.stringify({ ...kept, peerDependencies, peerDependenciesMeta }, null, 2);
    fs.writeFileSync(path.join(cwd, "package.json"), `${text}\n`);
    const reproducible = { portable: true, mtime: new Date("2000-01-01T00:00:00Z") };
    const archive = { file: "dist/runtime.tgz", prefix: "package", gzip: true, sync: true };
    create({ cwd, ...archive, ...reproducible }, ["package.json", ...files.sort()]);
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}
