// Finds the keys that a match compares, as in `([id], { args }) => args[0] === id`, from the function's own text.
// Nothing is taken from a receipt, which could be wrong or forged: a call that an index hides is a call let through.
//
// Sound because only one small form is understood: two parameters without defaults, and a body that is a chain of `&&`
// and assigns to nothing. Where two keys differ, one link is false, and so is the match. Any other function has no keys.

/** An `item` is taken by an array pattern, and an `optional` member by `?.`. */
export type Step = { key: string; by: "member" | "optional" | "item" };
type Path = { side: number; steps: Step[] };

/** For each of the two parameters, the paths that the match reads, and those of them that it compares with the other's. */
export type Keys = { keys: Step[][]; reads: Step[][] }[];

const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|"[^"\\\n]*"|'[^'\\\n]*'|[\w$]+|[=!]==?|(?<![<>])[<>]=|=>|&&|\|\||--|\+\+|\?\.(?!\d)|\S/g;
/** After any of these, the text could be read in more than one way, or a name could stand for another value. */
const AMBIGUOUS = /^(?:[/`"'\\=]|--|\+\+|[^ -~]|function|var)$/;
/** These bind less tightly than `&&`. */
const LOOSER = /^(?:\|\||[?,;]|=>)$/;
const NAME = /^[a-z_$][\w$]*$/i;
const LITERAL = /^(?:\d+|["'].*|null|undefined|true|false)$/;

/** With `mustNotThrow`, a link counts only if all that comes before it is in `reads`, and so is known not to throw. */
export function keysOf(source: string, mustNotThrow: boolean): Keys | undefined {
  const text = source.replace(/^function [\w$]*|^function(?=\()/, "");
  const tokens = text.match(TOKEN)!.filter((token) => !/^\/[/*]/.test(token));
  const bound = new Map<string, Path>();
  const sides: Keys = [0, 1].map(() => ({ keys: [], reads: [] }));
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;
  const name = (): string | undefined => (NAME.test(tokens[at] ?? "") ? tokens[at++] : undefined);

  function bind(variable: string | undefined, path: Path): boolean {
    if (variable === undefined || bound.has(variable)) return false;
    bound.set(variable, path);
    return sides[path.side]!.reads.push(path.steps) > 0;
  }

  function pattern({ side, steps }: Path): boolean {
    const end = take("[") ? "]" : take("{") ? "}" : undefined;
    if (!end) return bind(name(), { side, steps });
    const before = bound.size;
    for (let index = 0; !take(end); index++) {
      if (take(",")) continue;
      const key = end === "]" ? String(index) : name();
      const inner: Path = { side, steps: [...steps, { key: key!, by: end === "]" ? "item" : "member" }] };
      const isRead = key !== undefined && (end === "]" || take(":") ? pattern(inner) : bind(key, inner));
      if (!isRead || !(take(",") || tokens[at] === end)) return false;
    }
    return bound.size > before;
  }

  /** A literal has no path. */
  function operand(): Path | "literal" | undefined {
    const first = tokens[at++] ?? "";
    const root = bound.get(first);
    if (!root) return LITERAL.test(first) ? "literal" : undefined;
    const steps = [...root.steps];
    while ([".", "?.", "["].includes(tokens[at]!)) {
      const by = take("?.") ? "optional" : "member";
      const isIndex = take("[");
      const key = isIndex ? /^(?:0|[1-9]\d{0,8})$/.exec(tokens[at++]!)?.[0] : (take("."), name());
      if (key === undefined || (isIndex && !take("]"))) return undefined;
      steps.push({ key, by });
    }
    sides[root.side]!.reads.push(steps);
    return { side: root.side, steps };
  }

  /** Whether all of the link, which ends at `end`, was understood. */
  function link(end: number): boolean {
    const isNegated = take("!");
    const left = operand();
    const isEquality = take("===");
    const right = isEquality || take("!==") ? operand() : "literal";
    if (!left || !right || at !== end) return false;
    if (isEquality && !isNegated && left !== "literal" && right !== "literal" && left.side !== right.side)
      for (const { side, steps } of [left, right]) sides[side]!.keys.push(steps);
    return true;
  }

  if (tokens.some((token) => AMBIGUOUS.test(token))) return undefined;
  if (!(take("(") && pattern({ side: 0, steps: [] }) && take(",") && pattern({ side: 1, steps: [] }))) return undefined;
  take(",");
  if (!take(")")) return undefined;
  take("=>");
  if (take("{")) {
    if (!take("return")) return undefined;
    tokens.length -= tokens.at(-2) === ";" ? 2 : 1;
  }
  for (const end of endsOfLinks(tokens, at) ?? []) {
    if (!link(end) && mustNotThrow) break;
    at = end + 1;
  }
  return sides[0]!.keys.length > 0 ? sides : undefined;
}

/** None unless the tokens from `start` on are one chain of `&&`. */
function endsOfLinks(tokens: string[], start: number): number[] | undefined {
  const ends: number[] = [];
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at]!;
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    if (depth === 0 && LOOSER.test(token)) return undefined;
    if (depth === 0 && token === "&&") ends.push(at);
  }
  return [...ends, tokens.length];
}
