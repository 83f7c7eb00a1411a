// Expands the grammar's templates into a program.
//
//   <kind>          a variable of that kind, or one of the kind's templates
//   <kind=x>        the same, and `$x` repeats it
//   <kind $x:num>   with `$x` in scope as a `num`
//   <kind loop>     inside a loop; `sync` or `async` for inside a new function
//   $x              a fresh name
//
// A template is chosen only if its holes can be filled, and its `await`, `break` or `continue` is legal there.
import { EXPRESSIONS, LEAVES, PRELUDES, STATEMENTS } from "./grammar.mjs";
import { PARAMETERS } from "./values.mjs";

/** The kinds of variable that can fill a hole, where that is more than the hole's own kind. */
const VARIABLES = {
  num: ["num", "var"],
  numRef: ["num", "var"],
  strRef: ["str"],
  nums: ["nums", "list"],
  list: ["nums", "list"],
};
const TEMPLATES = { ...EXPRESSIONS, ...STATEMENTS };
const KINDS = [
  ...Object.keys({ ...TEMPLATES, ...LEAVES, ...VARIABLES }),
  ..."var box row record map set fn proc job unknown label".split(" "),
];
const HOLE = new RegExp(`<(${KINDS.join("|")})(?:=(\\w+))?((?: [\\w$:]+)*)>`, "g");
const HOLE_OR_NAME = new RegExp(`${HOLE.source}|(\\$[a-zA-Z]+)`, "g");

/** What a kind falls back on when the depth is spent. */
const SIMPLER = { block: "act", stmt: "act", binding: "act", idiom: "act" };

class Expansion {
  names = 0;

  constructor(d) {
    this.d = d;
  }

  variables(kind, { scope }) {
    return Object.keys(scope).filter((name) => (VARIABLES[kind] ?? [kind]).includes(scope[name]));
  }

  fits(template, context) {
    if (!context.async && /\bawait\b/.test(template)) return false;
    if (!context.loop && /^(break|continue)/.test(template)) return false;
    return [...template.matchAll(HOLE)].every(
      ([, kind]) =>
        kind in LEAVES ||
        (kind in TEMPLATES && (kind !== "rows" || context.async)) ||
        this.variables(kind, context).length > 0,
    );
  }

  hole(kind, context) {
    const { d } = this;
    const variables = this.variables(kind, context);
    // The innermost variables are the likeliest, so that what is declared gets used.
    const variable = () => variables.at(d.chance(0.6) ? -1 : d.below(variables.length));
    if (kind in STATEMENTS) {
      const chosen = context.blocks <= 0 ? (SIMPLER[kind] ?? kind) : kind;
      const blocks = context.blocks - (["stmt", "binding"].includes(chosen) ? 1 : 0);
      return this.template(STATEMENTS[chosen], { ...context, blocks, depth: d.pick([0, 1, 1, 1, 2]) });
    }
    if (kind in EXPRESSIONS && context.depth > 0 && d.chance(0.6)) return this.compound(kind, context);
    if (variables.length > 0 && (!(kind in LEAVES) || d.chance(0.55))) return variable();
    if (kind in LEAVES) return d.pick(LEAVES[kind]);
    return kind === "rows" ? "(await fx.rows())" : this.compound(kind, context);
  }

  compound(kind, context) {
    return this.template(EXPRESSIONS[kind], { ...context, depth: context.depth - 1 });
  }

  template(options, context) {
    let template;
    do template = this.d.pick(options);
    while (!this.fits(template, context));

    const bound = {};
    const name = (key) => (bound[key] ??= `${key.slice(1)}${++this.names}`);
    return template.replace(HOLE_OR_NAME, (_, kind, alias, modifiers, key) => {
      if (key) return name(key);
      const inner = { ...context, scope: { ...context.scope } };
      for (const modifier of modifiers.split(" ").slice(1)) {
        const [word, declared] = modifier.split(":");
        if (declared) inner.scope[name(word)] = declared;
        else if (word === "loop") inner.loop = true;
        else enterFunction(inner, word === "async");
      }
      const text = this.hole(kind, inner);
      if (alias) bound[`$${alias}`] = text;
      return text;
    });
  }
}

function enterFunction(context, async) {
  const scope = Object.fromEntries(Object.entries(context.scope).filter(([, kind]) => kind !== "label"));
  Object.assign(context, { async, loop: false, scope });
}

/** `{ prelude, parameters, signature, body }`, unformatted. One that `isRelative` keeps to what it is given or reads. */
export function expandProgram(d, isRelative) {
  const offered = new Set([
    d.pick(["n", "m"]),
    "s",
    ...d.list(4, () => d.pick([...Object.keys(PARAMETERS), "xs", "names"])),
  ]);
  if (offered.has("right")) offered.add("left");
  const prelude = d.chance(0.12) ? d.pick(PRELUDES) : { source: "", scope: {} };
  const scope = { ...Object.fromEntries([...offered].map((name) => [name, PARAMETERS[name].kind])), ...prelude.scope };
  const context = { scope, async: d.chance(0.85) || isRelative, loop: false, blocks: d.pick([1, 2, 2, 3]), depth: 1 };
  const shapes = [
    "<stmt>",
    "<stmt>",
    "<binding>",
    "<binding>",
    "<idiom>",
    "<protocol>",
    "<stmt> <act>",
    "<act> <stmt>",
    "<stmt> <stmt>",
  ];
  const body = new Expansion(d).template(
    isRelative ? ["<relative>", "<relative>", "<relative> <relative>", "<relative> <act>"] : shapes,
    context,
  );

  const parameters = Object.keys(PARAMETERS).filter((name) => new RegExp(`(?<![\\w/])${name}\\b`).test(body));
  const list = parameters.map((name) => `${name}: ${PARAMETERS[name].type}`).join(", ");
  return { prelude: prelude.source, parameters, signature: `${context.async ? "async " : ""}(${list})`, body };
}
