#!/usr/bin/env node
// Writes a corpus that holds each job and, as NAMEBroken, its twin from twins.json:
//   node test/jobs/with-twins.mjs OUT [--corpus DIR] && node test/conformance/run.mjs --corpus OUT
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

function replaceOnce(name, source, find, replacement) {
  const parts = source.split(find);
  if (parts.length !== 2)
    throw new Error(`${name}: ${JSON.stringify(find)} occurs ${parts.length - 1} times, not once`);
  return parts.join(replacement);
}

function twinOf(name, source, { mistake, find, replace }) {
  const header = `// ${mistake}\n// expect rejected\nexport const ${name}Broken =`;
  return replaceOnce(
    name,
    replaceOnce(name, source, find, replace),
    `// expect proved\nexport const ${name} =`,
    header,
  );
}

const here = path.dirname(fileURLToPath(import.meta.url));
const options = { corpus: { type: "string", default: here } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length !== 1) throw new Error("Usage: with-twins.mjs OUT [--corpus DIR]");
const [out] = positionals;

fs.cpSync(path.join(here, "trusted"), path.join(out, "trusted"), { recursive: true });
fs.cpSync(path.join(values.corpus, "cases"), path.join(out, "cases"), { recursive: true });
const twins = JSON.parse(fs.readFileSync(path.join(values.corpus, "twins.json"), "utf8"));
for (const [name, twin] of Object.entries(twins)) {
  const source = fs.readFileSync(path.join(values.corpus, "cases", `${name}.ts`), "utf8");
  fs.writeFileSync(path.join(out, "cases", `${name}Broken.ts`), twinOf(name, source, twin));
}
