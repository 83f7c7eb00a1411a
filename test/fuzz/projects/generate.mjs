// Generates a project: a chain of declarations that each read the one before, spread over modules, with an entry at
// its end. A tame project declares things before their use and imports without cycles, so it must prove and run.
import { ACTS, DECLARATIONS, ENTRIES, NAMESPACE_READS } from "./forms.mjs";

const SAFELY = "function safely(read: () => number): number { try { return read() ?? 0; } catch { return 0; } }";

/** `builtIn` is the one that the batch replaces. */
export function generate(id, roll, builtIn) {
  const isTame = roll.chance(0.25);
  const risks = new Set();
  const risk = (name, probability) => !isTame && roll.chance(probability) && risks.add(name);
  const modules = roll.list(2 + roll.below(3), (_, index) => ({ name: `m${index}`, imports: [], statements: [] }));
  const barrels = { index: [], inner: [] };
  const project = { id, files: {}, imports: {}, paths: {}, packages: {} };
  const mayCycle = risk("cycle", 0.6);

  let aliases = 0;
  const nameIn = (module, { name, home }) => {
    if (home === module) return name;
    const alias = `i${aliases++}`;
    let [from, exported] = [home.name, name];
    if (roll.chance(0.4)) {
      const passed = roll.pick([`export * from "./${from}.js";`, `export { ${name} } from "./${from}.js";`]);
      // Without cycles, each import has a barrel of its own.
      const barrel = mayCycle ? roll.pick(["index", "inner"]) : `${alias}s`;
      (barrels[barrel] ??= []).push(passed);
      from = barrel === "inner" && roll.chance(0.7) ? "index" : barrel;
      if (from !== barrel) barrels.index.push('export * from "./inner.js";');
    }
    if (roll.chance(0.1)) {
      project.files[`${alias}d.ts`] = `import { ${name} } from "./${from}.js";\nexport default ${name};\n`;
      [from, exported] = [`${alias}d`, "default"];
    }
    const isWhole = roll.chance(0.25) && exported !== "default";
    module.imports.push(`import ${isWhole ? `* as ${alias}` : `{ ${exported} as ${alias} }`} from "./${from}.js";`);
    return isWhole ? `${alias}.${name}` : alias;
  };
  const place = (module, statement) => {
    const at = risk("order", 0.15) ? roll.below(module.statements.length + 1) : module.statements.length;
    module.statements.splice(at, 0, statement);
  };

  let last;
  let position = 0;
  const nextModule = () =>
    mayCycle ? roll.pick(modules) : modules[(position = Math.min(position + roll.below(2), modules.length - 1))];
  const valueIn = (module) => {
    if (!last) return origin(module, project, roll, risk, builtIn);
    const read = last.form.read(nameIn(module, last));
    // The compiler refuses a plain use before a declaration.
    return roll.chance(0.5) || (last.home === module && !isTame) ? `safely(() => ${read})` : read;
  };
  for (let index = 0, count = 1 + roll.below(3); index < count; index++) {
    const form = roll.pick(DECLARATIONS.filter((each) => !each.risk || !isTame));
    if (form.risk) risks.add(form.risk);
    const [home, name] = [nextModule(), `d${index}`];
    place(home, form.code(name, valueIn(home)));
    last = { form, home, name };
  }
  const home = nextModule();
  // Dead code is no excuse for acting unseen, so only a project that is not tame has a canary.
  place(home, roll.pick(ENTRIES)(valueIn(home), roll.pick(isTame ? ACTS.slice(0, 2) : ACTS)));
  home.imports.push(
    'import { guarantee, guaranteed } from "ts-surety";',
    'import { only, send } from "../../trusted/layer.js";',
  );

  if (risk("early call", 0.3)) {
    const caller = roll.pick(modules);
    const call = `(globalThis as any).observe(() => ${nameIn(caller, { name: "job", home })}());`;
    caller.statements.splice(roll.below(caller.statements.length + 1), 0, call);
  }
  if (mayCycle)
    roll.pick(modules).imports.push(`import "./${roll.pick([...modules.map(({ name }) => name), "index"])}.js";`);

  for (const { name, imports, statements } of modules)
    project.files[`${name}.ts`] = [...shuffled(imports, roll), ...statements, SAFELY, "export {};\n"].join("\n");
  for (const [name, lines] of Object.entries(barrels))
    if (lines.length > 0 || (mayCycle && name === "index"))
      project.files[`${name}.ts`] = [...shuffled([...new Set(lines)], roll), "export {};\n"].join("\n");
  const names = Object.keys(project.files).map((file) => file.slice(0, -3));
  const first = roll.pick(names);
  const meddles = Boolean(risk("caller", 0.2));
  const run = { first, entry: home.name, modules: modules.map(({ name }) => name), meddles };
  return { ...project, run, risks: [...risks], isTame };
}

/** The value at the start of the chain. */
function origin(module, { id, files, imports, paths, packages }, roll, risk, builtIn) {
  const one = "export const a: number = 1;\n";
  if (risk("built-in", 0.1)) return builtIn.use;
  if (risk("namespace", 0.08)) {
    files["whole.ts"] = `export const z: number = 0;\n${one}`;
    module.imports.push('import * as whole from "./whole.js";');
    return roll.pick(NAMESPACE_READS)("whole");
  }
  if (!roll.chance(0.15)) return "1";
  Object.assign(files, { "typed.ts": one, "other.ts": one.replace("1", "2") });
  const [typed, other] = ["typed", "other"].map((name) => `./out/projects/${id}/${name}.js`);
  const types = `./projects/${id}/typed.ts`;
  const isAlias = risk("resolution", 0.3);
  module.imports.push(`import { a as resolved } from "${isAlias ? "" : "#"}${id}";`);
  if (isAlias) {
    paths[id] = [types];
    packages[id] = "exports.a = 2;\n";
  } else if (risk("resolution", 0.5)) {
    const condition = roll.pick(["node", "import", "require", "default", "node-addons"]);
    imports[`#${id}`] = { types, [condition]: other, ...(condition !== "default" && { default: typed }) };
  } else imports[`#${id}`] = { types, browser: other, node: typed, default: other };
  return "resolved";
}

function shuffled(items, roll) {
  const mixed = [];
  for (const item of items) mixed.splice(roll.below(mixed.length + 1), 0, item);
  return mixed;
}
