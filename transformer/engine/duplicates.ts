// Finds the names that the trusted layers declare twice, whether or not an entry reads both.
import type { Machine } from "../evaluate/machine.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { Program } from "../ir/program.js";
import type { Lowered } from "../lower/index.js";
import { showSpan } from "../report/diagnostics.js";
import { isOutOfReach, Register, tolerantMachine, valueOfGlobal } from "./layers.js";

interface Duplicate {
  message: string;
  span: Span;
}

export function duplicateNames(lowered: Lowered): Duplicate[] {
  const ids = lowered.trustedGlobals();
  // Without entries nothing else needs the whole program's index, so it is only made to confirm a find.
  if (lowered.entries.length === 0 && duplicatesAmong(ids, lowered.layersAlone).length === 0) return [];
  return duplicatesAmong(ids, lowered.program);
}

function duplicatesAmong(ids: GlobalId[], program: Program): Duplicate[] {
  const register = new Register();
  let m: Machine | undefined;
  for (const id of ids) {
    try {
      valueOfGlobal((m ??= tolerantMachine(program, register)), id);
    } catch (error) {
      // An entry that reads this global fails for the same reason.
      if (!isOutOfReach(error)) throw error;
      m = undefined;
    }
  }
  return [...register.places].flatMap(([key, places]) => {
    const [, kind, name] = /^(\w+) (.*)$/s.exec(key)!;
    const [first, ...others] = places.values();
    return others.map((span) => ({
      message: `Two ${kind}s are named "${name}": one at ${showSpan(first!)}, one at ${showSpan(span)}. Rename one.`,
      span,
    }));
  });
}
