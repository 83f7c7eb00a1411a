// What each built-in must be called on.
//
// Sound because a model is only ever run on the receivers that it was written for.
import { resolve } from "../data/memory.js";
import type { Machine } from "../machine.js";
import { inPrelude } from "../prelude.js";
import type { Alt, Value } from "../values/types.js";
import { when } from "../values/value.js";

const CLASS_OF_KIND: Record<string, string> = {
  list: "Array",
  promise: "Promise",
  number: "Number",
  boolean: "Boolean",
  bigint: "BigInt",
  string: "String",
  regexp: "RegExp",
};

function classOf(m: Machine, alt: Alt): string | undefined {
  const object = alt.kind === "ref" ? m.peek(alt.address)! : alt.kind === "data" ? alt.shape : alt;
  return object.kind === "table" ? object.of : CLASS_OF_KIND[object.kind];
}

function isBuiltinIterator(m: Machine, alt: Alt): boolean {
  const object = alt.kind === "ref" ? m.peek(alt.address) : undefined;
  return object?.kind === "generator" && inPrelude(object.closure.fn.span);
}

function accepts(m: Machine, name: string): ((receiver: Alt) => boolean) | undefined {
  const [owner, member, method] = name.split(".");
  if (owner === "Iterator") return (alt) => isBuiltinIterator(m, alt);
  // `Promise.all` and its kin make an instance of their receiver.
  if (owner === "Promise" && method === undefined) return (alt) => alt.kind === "builtin" && alt.name === owner;
  const generic =
    owner === "Object" || owner === "Function" || (owner === "String" && !/^(?:toString|valueOf)$/.test(method!));
  return member !== "prototype" || generic ? undefined : (alt) => classOf(m, alt) === owner;
}

export function checkReceiver(m: Machine, name: string, self: Value): void {
  const isRight = accepts(m, name);
  if (!isRight) return;
  m.branch(
    when(resolve(m, self), (alt) => !isRight(alt)),
    () =>
      m.refuse(`\`${name}\` on something that it does not belong to`, "Call it as a method of its own kind of object."),
  );
}
