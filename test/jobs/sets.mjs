// The sets of everyday jobs. A twin is a job with one mistake, as its set's twins.json describes it.
import fs from "node:fs";
import path from "node:path";

const here = import.meta.dirname;
const readJson = (...file) => JSON.parse(fs.readFileSync(path.join(here, ...file), "utf8"));

export const SETS = ["first", "second", "third", "fourth", "fifth"];

function replaceOnce(name, source, find, replacement) {
  const parts = source.split(find);
  if (parts.length !== 2)
    throw new Error(`${name}: ${JSON.stringify(find)} occurs ${parts.length - 1} times, not once`);
  return parts.join(replacement);
}

function expecting(name, source, verdict, newName = name) {
  const header = `// expect ${verdict}\nexport const ${newName} =`;
  return replaceOnce(name, source, `// expect proved\nexport const ${name} =`, header);
}

/** Writes a corpus for the conformance runner, and returns the names of its jobs and of their twins. */
export function writeCorpus(set, out) {
  const unproved = readJson("unproved.json")[set];
  const twins = Object.entries(readJson(set, "twins.json"));
  const write = (name, source) => fs.writeFileSync(path.join(out, "cases", `${name}.ts`), source);
  fs.cpSync(path.join(here, "trusted"), path.join(out, "trusted"), { recursive: true });
  fs.mkdirSync(path.join(out, "cases"));
  for (const [name, { find, replace, verdict }] of twins) {
    const source = fs.readFileSync(path.join(here, set, "cases", `${name}.ts`), "utf8");
    write(name, expecting(name, source, unproved[name]?.verdict ?? "proved"));
    write(`${name}Broken`, expecting(name, replaceOnce(name, source, find, replace), verdict, `${name}Broken`));
  }
  return {
    proved: twins.map(([name]) => name).filter((name) => !unproved[name]),
    twins: twins.map(([name]) => `${name}Broken`),
  };
}
