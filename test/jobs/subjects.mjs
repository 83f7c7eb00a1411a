// Everyday jobs, written without regard to what the prover supports, in a folder for each subject.
// A twin is a job with one mistake, which the folder's twins.json describes under the name of the job's file.
import fs from "node:fs";
import path from "node:path";

const here = import.meta.dirname;
const read = (...file) => fs.readFileSync(path.join(here, ...file), "utf8");

export const SUBJECTS = fs.readdirSync(here).filter((name) => fs.existsSync(path.join(here, name, "twins.json")));

function replaceOnce(job, source, find, replacement) {
  const parts = source.split(find);
  if (parts.length !== 2) throw new Error(`${job}: ${JSON.stringify(find)} occurs ${parts.length - 1} times, not once`);
  return parts.join(replacement);
}

function expecting(job, source, verdict, suffix = "") {
  const header = /\/\/ expect proved\nexport const (\w+)/;
  if (!header.test(source)) throw new Error(`${job}: no exported entry has "// expect proved" above it`);
  return source.replace(header, `// expect ${verdict}\nexport const $1${suffix}`);
}

/**
 * Writes a corpus for the conformance runner, and counts its jobs and those that should prove. A job that is
 * `unknown` is left out unless `withUnknown`: it costs the most, and its twin is what guards against a false proof.
 */
export function writeCorpus(subject, out, withUnknown = false) {
  const unproved = JSON.parse(read("unproved.json"))[subject] ?? {};
  const twins = Object.entries(JSON.parse(read(subject, "twins.json")));
  const write = (name, source) => fs.writeFileSync(path.join(out, "cases", `${name}.ts`), source);
  fs.cpSync(path.join(here, "trusted"), path.join(out, "trusted"), { recursive: true });
  fs.mkdirSync(path.join(out, "cases"));
  for (const [job, { find, replace, verdict }] of twins) {
    const source = read(subject, `${job}.ts`);
    const own = unproved[job]?.verdict ?? "proved";
    if (own !== "unknown" || withUnknown) write(job, expecting(job, source, own));
    write(`${job}Broken`, expecting(job, replaceOnce(job, source, find, replace), verdict, "Broken"));
  }
  return { jobs: twins.length, proved: twins.length - Object.keys(unproved).length };
}
