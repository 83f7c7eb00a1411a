// Reads what the solver prints. To the solver a string is a number, so its answers hold no string literal.

/** An atom as printed, or a list. */
export type Sexpr = string | Sexpr[];

const TOKEN = /;.*|\|[^|]*\||[^\s()";|]+|\S/g;

export function parseSexprs(output: string): Sexpr[] {
  const enclosing: Sexpr[][] = [];
  let list: Sexpr[] = [];
  for (const [token] of output.matchAll(TOKEN)) {
    if (token === "(") {
      enclosing.push(list);
      list = [];
    } else if (token === ")") {
      const parent = enclosing.pop();
      if (!parent) throw new Error("The solver's answer closes a list that it never opened.");
      parent.push(list);
      list = parent;
    } else if (token === '"' || token === "|") {
      throw new Error(`The solver's answer has a stray ${token}.`);
    } else if (!token.startsWith(";")) {
      list.push(token);
    }
  }
  if (enclosing.length > 0) throw new Error("The solver's answer ends inside a list.");
  return list;
}
