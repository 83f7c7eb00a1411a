// The prover's side: its own front end, evaluator and solver, loaded from source into this process.
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import ts from "typescript";
import { EXPRESSIONS, SOURCE, TYPED } from "./operands.mjs";

export const PROBE = fs.readFileSync(path.join(import.meta.dirname, "../fixtures/probe.ts"), "utf8");

const root = path.join(import.meta.dirname, "../../..");
const PARTS = `
  lower/index typescript search/search kernel/kernel smt/session smt/logic smt/term smt/z3 limit evaluate/run evaluate/trace evaluate/control/refinements
  evaluate/data/declared evaluate/data/native evaluate/data/unknown evaluate/language/read evaluate/values/lists
  evaluate/values/value`;

function load(parts, define = {}) {
  const file = path.join(root, "dist/cli.cjs");
  const contents = parts.map((part) => `export * from "./transformer/${part}.ts";`).join("\n");
  const here = {
    "import.meta.dirname": path.dirname(file),
    "import.meta.url": pathToFileURL(file),
    __filename: file,
    ...define,
  };
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: root },
    ...{ bundle: true, platform: "node", format: "cjs", packages: "external", write: false, logLevel: "error" },
    define: Object.fromEntries(Object.entries(here).map(([name, value]) => [name, JSON.stringify(value)])),
  });
  const module = {};
  new Function("module", "require", outputFiles[0].text)(module, createRequire(file));
  return module.exports;
}

function compile(files) {
  const { config } = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  return ts.createProgram(files, { ...options, typeRoots: [path.join(root, "node_modules/@types")] });
}

function loadProver() {
  const folder = path.join(root, "transformer/evaluate/prelude");
  const files = fs.readdirSync(folder).map((name) => path.join(folder, name));
  const prelude = load(["lower/prelude"]).lowerPrelude(ts, compile(files), folder);
  const prover = load(PARTS.trim().split(/\s+/), { PRELUDE_IR: JSON.stringify(prelude), SOURCE_DIGEST: "" });
  prover.useTypeScript(ts);
  const { Search, Kernel, Session, z3 } = prover;
  return { ...prover, ask: (goal) => new Search(new Kernel(new Session(z3()))).quickly([goal]) };
}

function lower(prover) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "surety-members-"));
  try {
    const file = path.join(scratch, "probe.mts");
    fs.writeFileSync(file, `${SOURCE}\n${PROBE}`);
    const source = compile([file]);
    const lowered = prover.lowerProgram(source, { root: scratch, trusted: () => false, effectFree: () => undefined });
    return { program: lowered.program, ids: lowered.globalsOf(source.getSourceFile(file)) };
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

export function openModel() {
  const prover = loadProver();
  const { and, any, FALSE, Refinements, listOf, literal, locate, stepsOfKind } = prover;
  const { program, ids } = lower(prover);
  const call = (m, name, ...args) =>
    m.call(m.semantics.readGlobal(m, ids.get(name)), literal(undefined), listOf(args), name === "act");
  const typed = (m, type) => prover.unknown(prover.shapeOfType(type), m.handle(), m.parameters);
  const keyOf = (m, key) =>
    typeof key === "symbol" ? prover.get(m, prover.builtin("Symbol"), literal(key.description.slice(7))) : literal(key);
  const gapsOf = (m) => stepsOfKind(locate(m.trace), "gap").map(({ step }) => step.path.term);

  function newScene(m, flags) {
    return m.newRecord([
      ["calls", m.newList(listOf([]), "calls")],
      ["list", m.newList(listOf([1, 2].map(literal)), "list")],
      ["bytes", typed(m, { kind: "instance", name: "Uint8Array" })],
      ["memory", typed(m, { kind: "instance", name: "ArrayBuffer" })],
      ...Object.entries(flags).map(([name, value]) => [name, literal(value)]),
    ]);
  }

  function make(m, scene, text, steps = []) {
    const root = TYPED.has(text) ? typed(m, TYPED.get(text)) : call(m, `make${EXPRESSIONS.indexOf(text)}`, scene);
    return steps.reduce((holder, step) => prover.get(m, holder, literal(step)), root);
  }

  /** Evaluates `body` until a pass learns nothing, as a proof does. */
  function settled(body) {
    for (const refinements = new Refinements(); ; refinements.changed = false) {
      try {
        const result = body(prover.newMachine(program, refinements, {}));
        if (!refinements.changed) return result;
      } catch (error) {
        if (!(error instanceof prover.Restart)) throw error;
      }
    }
  }

  function act(m, { form, root, steps, key, self = "undefined", args = [] }, flags) {
    const scene = newScene(m, flags);
    const objects = [make(m, scene, root, steps), ...[self, ...args].map((text) => make(m, scene, text))];
    const [holder, receiver, ...given] = objects;
    const list = m.newList(listOf(given), "arguments");
    const outcome = call(m, "act", literal(form), holder, keyOf(m, key), receiver, list, scene);
    return { outcome, scene, objects: m.newList(listOf(objects), "objects") };
  }

  return {
    /** Whether the prover takes it for a built-in that it knows. */
    knows: (root, steps) =>
      settled((m) => make(m, newScene(m, {}), root, steps).some(({ alt }) => alt.kind === "builtin")),

    /** Whether some run of the probe is unsupported. Node is not asked then: it may be something that acts. */
    refuses: (probe) => settled((m) => (act(m, probe, {}), gapsOf(m).length > 0)),

    /** The condition on which a run of the model looks as Node's did, or is refused. */
    agrees: (probe, { flags, described }) =>
      settled((m) => {
        const { outcome, scene, objects } = act(m, probe, flags);
        const seen = m.newRecord(Object.entries({ outcome, scene, objects }), "seen");
        if (m.alive) call(m, "expect", seen, prover.fromNative(m, described), objects);
        return any([m.alive ? m.state.path.term : FALSE, ...gapsOf(m)]);
      }),

    /** Those of the conditions that cannot hold. They share no unknowns, so they are first tried all at once. */
    impossible(checks) {
      const among = (some) => {
        const goal = and(...some.map(({ condition }) => condition));
        const { is } = prover.ask(goal);
        if (is === "sat" || some.length === 1) return is === "unsat" ? some : [];
        return [...among(some.slice(0, some.length >> 1)), ...among(some.slice(some.length >> 1))];
      };
      const open = checks.filter(({ condition }) => condition !== FALSE);
      const found = [...checks.filter(({ condition }) => condition === FALSE), ...among(open)];
      prover.resetTerms();
      return found;
    },
  };
}
