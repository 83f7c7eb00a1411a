// Names of environment variables that a run must avoid. Windows ignores their case, so `process.env.token` reads TOKEN.

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export function isAnyOf(name: string, names: readonly string[]): boolean {
  return names.some((each) => new RegExp(`^${escaped(each)}$`, "i").test(name));
}

export function startsWithAnyOf(name: string, prefixes: readonly string[]): boolean {
  return prefixes.some((prefix) => new RegExp(`^${escaped(prefix)}`, "i").test(name));
}
