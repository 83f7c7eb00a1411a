import type { Members } from "./nodes.js";

/** What a method returns is not in the client's members, so a path is believed from its first `()` on. */
export function leadsToMethod(members: Members, index: number, [part, ...rest]: string[]): boolean {
  if (part === undefined || part === "" || part === "()") return members[index]!.callable;
  const isCall = part.endsWith("()");
  return members[index]!.parts.some(
    ([name, next]) =>
      (part === "*" || part === (isCall ? `${name}()` : name)) && leadsToMethod(members, next, isCall ? [] : rest),
  );
}
