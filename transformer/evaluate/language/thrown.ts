// The authority pass refuses a method of what an effect throws, but does not follow an error through a library.
import { subterms } from "../../smt/term.js";
import { type Machine, THROWN } from "../machine.js";
import type { Alt, Key } from "../values/types.js";
import { isBuiltinMethod } from "./instance-members.js";

/** Once the run has tested an error for a class, the method may be that class's, which is tried out. */
export function refuseIfThrown(m: Machine, receiver: Alt, name: Key | undefined): void {
  if (receiver.kind !== "data" || m.count.classTests > 0 || (name !== undefined && isBuiltinMethod(name))) return;
  const holders = subterms([receiver.handle], ({ op, symbol }) => op === "ite" || symbol?.role === "handle");
  if (![...holders].some(({ symbol }) => symbol?.name === THROWN)) return;
  m.refuse(
    "a method of what an effect may have thrown",
    "It is no copy, so it could act. Read its fields, or test for its class with `instanceof`.",
  );
}
