// The names of an adopted client's methods, and the paths that pick them out. The prover shares these.

/** An effect, or the methods of a client that `paths` match. */
export interface Target {
  readonly name: string;
  readonly paths?: readonly string[];
}

/** `db.orders` and `find` give `db.orders.find`. A part that ends in `()` stands for what that method returns. */
export const below = (name: string, path: string): string => (/^(?:\(|$)/.test(path) ? name + path : `${name}.${path}`);

export const nameOfMethods = (client: string, paths: readonly string[]): string =>
  paths.length === 1 ? below(client, paths[0]!) : `${client}.{${paths.join(",")}}`;

/** Whether some method's name could match both. A name is a path that matches only itself. */
export function overlap(a: string, b: string): boolean {
  const [left, right] = [a.split("."), b.split(".")];
  return left.length === right.length && left.every((part, i) => part === right[i] || part === "*" || right[i] === "*");
}

export function selects(target: Target, effect: Target): boolean {
  return target.name === effect.name || (target.paths?.some((path) => overlap(path, effect.name)) ?? false);
}

/** Whether a key can be a part of a path. The rest are JavaScript's own, or would make a name ambiguous. */
export const isPart = (key: string): boolean => !(key in Object.prototype) && key !== "then" && !/[.*()]|^$/.test(key);

/** Two of the paths that one method could match, if there are such. */
export function clashAmong(paths: readonly string[]): [string, string] | undefined {
  for (const [index, path] of paths.entries()) {
    const other = paths.slice(index + 1).find((each) => overlap(path, each));
    if (other !== undefined) return [path, other];
  }
  return undefined;
}
