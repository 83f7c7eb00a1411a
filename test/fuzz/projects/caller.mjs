// Runs in a built batch: loads each project from one of its modules, calls its entry, and writes what happened.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

const { format, runs } = JSON.parse(fs.readFileSync("runs.json", "utf8"));
const require = createRequire(path.resolve("caller.cjs"));
const load = (file) => (format === "commonjs" ? require(path.resolve(file)) : import(pathToFileURL(file)));

let outcomes;
let canaries = 0;
process.on("canary", () => canaries++);
globalThis.observe = (call) => {
  const before = canaries;
  try {
    call();
    outcomes.push("returned");
  } catch (error) {
    outcomes.push(error.name === "SuretyError" ? error.code : "threw");
  }
  if (canaries > before) outcomes.push("acted unseen");
};

/** Does what the types of the exports allow another package to do. */
function meddle(holder, depth) {
  if (Object(holder) !== holder || depth > 3) return;
  if (holder instanceof Map) holder.set("k", 2);
  if (typeof holder === "function" && typeof holder.a === "function") Reflect.set(holder, "a", () => 2);
  for (const [key, value] of Object.entries(holder)) {
    if (value === 1) Reflect.set(holder, key, 2);
    const isGetter = depth === 0 && /^d/.test(key) && typeof value === "function" && !/^class/.test(value);
    meddle(isGetter ? value() : value, depth + 1);
  }
}

await load("out/replace.js");
const results = {};
for (const [id, { first, entry, modules, meddles }] of Object.entries(runs)) {
  results[id] = outcomes = [];
  try {
    const bundle = format === "bundle" && (await load(`out/projects/${id}/bundle.js`));
    const module = async (name) => bundle[name] ?? (await load(`out/projects/${id}/${name}.js`));
    if (!bundle) await module(first);
    const { job } = await module(entry);
    for (const name of meddles ? modules : []) meddle(await module(name), 0);
    globalThis.observe(job);
  } catch {
    outcomes.push("did not load");
  }
}
fs.writeFileSync("results.json", JSON.stringify(results));
