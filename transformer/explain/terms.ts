// Terms for people to read. The queries have their exact form.
import { splitPattern } from "../smt/strings.js";
import type { Term } from "../smt/term.js";

/** Terms share their parts, so written out they can be far too long. */
const MAX_PARTS = 60;

const RELATIONS: Partial<Record<Term["op"], [holds: string, fails: string]>> = {
  eq: ["equals", "differs from"],
  le: ["<=", ">"],
};
const INFIX: Partial<Record<Term["op"], string>> = { mul: "*", div: "/", concat: "+" };

/** `nameOf` may give a term a name to go by. */
export function showTerm(root: Term, nameOf: (term: Term) => string | undefined = () => undefined): string {
  let parts = 0;
  const inner = (term: Term, holds = true): string => {
    const text = show(term, holds);
    const bare = term.op === "not" ? term.args[0]! : term;
    return ["and", "ite", "sum", "forall"].includes(bare.op) && !nameOf(term) ? `(${text})` : text;
  };
  const call = (name: string, args: readonly Term[]): string =>
    args.length > 0 ? `${name}(${args.map((arg) => show(arg)).join(", ")})` : name;

  function showSum({ args, coefficients }: Term): string {
    const multiples = coefficients!.flatMap((factor, i) => {
      const size = Math.abs(factor);
      const text = !args[i] ? `${size}` : size === 1 ? inner(args[i]) : `${size} * ${inner(args[i])}`;
      return factor === 0 ? [] : [`${factor < 0 ? "-" : "+"} ${text}`];
    });
    return multiples.join(" ").replace(/^\+ /, "").replace(/^- /, "-");
  }

  function show(term: Term, holds = true): string {
    const { op, args, value, symbol } = term;
    const [a, b, c] = args as [Term, Term, Term];
    if (op === "not") return show(a, !holds);
    if (++parts > MAX_PARTS) return "...";
    if (op === "and") return args.map((arg) => inner(arg, holds)).join(holds ? " and " : " or ");
    if (RELATIONS[op]) return `${show(a)} ${RELATIONS[op][holds ? 0 : 1]} ${show(b)}`;
    if (op === "isInt") return `${show(a)} is ${holds ? "" : "not "}whole`;
    if (!holds) return `not ${inner(term)}`;
    const name = nameOf(term);
    if (name !== undefined) return name;
    if (INFIX[op]) return args.map((arg) => inner(arg)).join(` ${INFIX[op]} `);
    switch (op) {
      case "const":
        return typeof value === "string" ? JSON.stringify(value) : String(value);
      case "var":
        return String(value);
      case "apply":
        return call(symbol!.scope.length === args.length ? `${symbol!.name}#${symbol!.id}` : symbol!.name, args);
      case "ite":
        return `${inner(a)} ? ${inner(b)} : ${inner(c)}`;
      case "sum":
        return showSum(term);
      case "forall":
        return `for every ${show(a)}, ${show(b)}`;
      case "round":
        return call("rounded", [a]);
      case "matches":
        return `/${splitPattern(value as string).join("/")}.test(${show(a)})`;
      default:
        return call(op === "key" ? `key ${value}` : op, args);
    }
  }
  return show(root);
}
