// Projects of many small cases, so that each takes one run of the compiler.
import { Project, tsconfig } from "../build/project.js";

/** A module whose entry pays `amount`, which may be at most 500. */
export const job = (before, amount, after = "") => `import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
${before}
export const job = guaranteed([bank.maxSpend(500)], () => bank.pay(${amount}));
${after}`;

/** `cases` holds the files of each folder of `src`. */
export function projectOf(cases, { manifest = {}, plugin = {}, ...compiler } = {}) {
  const files = Object.entries(cases).flatMap(([name, files]) =>
    Object.entries(files).map(([file, text]) => [`src/${name}/${file}.ts`, text]),
  );
  return Project.bank({
    ...Object.fromEntries(files),
    "package.json": JSON.stringify({ type: "module", ...manifest }),
    "tsconfig.json": tsconfig(compiler, plugin),
  });
}

/** The compiler's first error in each folder that has one, as its code and message. */
export async function errorsOf(project, ...args) {
  const { output } = await project.tspc("--pretty", "false", ...args);
  const errors = [...output.matchAll(/^(?:(?:.*?\/)?src\/(\w+).*?: )?error (TS.*)/gm)];
  return Object.fromEntries(errors.reverse().map(([, name, text]) => [name, text]));
}

/** Runs each piece of code in turn. One that gives no output of its own is taken to give its error's. */
export async function outcomesOf(project, scripts) {
  const steps = Object.entries(scripts).map(
    ([name, code]) => `name = "${name}"; try { ${code}; } catch (error) { console.log(error.message); }`,
  );
  const script = `const require = (await import("node:module")).createRequire(import.meta.url);
    const load = async (file) => { const all = await import(\`./out/\${file}.js\`); return all.default ?? all; };
    const outcomes = {}, { log } = console;
    let name;
    console.log = (text) => (outcomes[name] = text);
    ${steps.join("\n")}
    log(JSON.stringify(outcomes));`;
  return JSON.parse((await project.write({ "run.mjs": script }).node("run.mjs")).output);
}
