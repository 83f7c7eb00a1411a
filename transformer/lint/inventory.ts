// The effects and contracts of the trusted layers, each with a global that leads to it.
import { readerOf } from "../claims/arbitrary.js";
import type { Claim } from "../claims/claim.js";
import type { Analysis } from "../engine/index.js";
import { isOutOfReach, meaningsIn, tolerantMachine, valueOfGlobal } from "../engine/layers.js";
import { type Factory, meaningOf } from "../evaluate/effects/claims.js";
import type { Machine } from "../evaluate/machine.js";
import type { Effect } from "../evaluate/trace.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { LintFinding } from "./finding.js";

/** Values belong to one machine, so this says only where to find the thing again. */
export interface Declared {
  name: string;
  span: Span;
  global: GlobalId;
  /** It is the global itself, and not something inside it. */
  isWhole: boolean;
}

export interface Inventory {
  effects: (Declared & { benign: boolean; writes: boolean })[];
  contracts: Declared[];
  /** The names of the adopted clients and the scopes. */
  clients: Set<string>;
  /** The declarations that the prover could not work out. */
  faults: LintFinding[];
}

export function inventoryOf({ lowered }: Analysis): Inventory {
  const effects = new Map<string, Inventory["effects"][number]>();
  const contracts = new Map<string, Declared>();
  const clients = new Set<string>();
  const faults: LintFinding[] = [];
  let m = tolerantMachine(lowered.program);
  for (const global of lowered.trustedGlobals()) {
    try {
      for (const meaning of meaningsIn(m, global)) {
        if (meaning.is === "client") clients.add(meaning.adoption.name);
        if (meaning.is !== "effect" && meaning.is !== "factory") continue;
        const { name, span } = meaning;
        const declared = { name, span, global, isWhole: !!meaningOf(valueOfGlobal(m, global)!, meaning.is) };
        if ((meaning.is === "effect" ? effects : contracts).get(name)?.isWhole) continue;
        if (meaning.is === "factory") contracts.set(name, declared);
        else effects.set(name, { ...declared, benign: meaning.benign, writes: meaning.sets !== undefined });
      }
      const { init, name, span } = lowered.program.global(global);
      const held = m.globals.get(global);
      const declares =
        init?.kind === "effect" || init?.kind === "adopt" || (init?.kind === "call" && init.callee.kind === "api");
      if (declares && held && "kind" in held)
        faults.push({ rule: "unreadable", span, message: `The prover cannot read ${name}: ${held.message.trim()}` });
    } catch (error) {
      if (!isOutOfReach(error)) throw error;
      m = tolerantMachine(lowered.program);
    }
  }
  return { effects: [...effects.values()], contracts: [...contracts.values()], clients, faults };
}

export function effectIn(m: Machine, { global, name }: Declared): Effect {
  return meaningsIn(m, global).find((each) => each.is === "effect" && each.name === name) as Effect;
}

export function factoryIn(m: Machine, { global, name }: Declared): Factory {
  return meaningsIn(m, global).find((each) => each.is === "factory" && each.name === name) as Factory;
}

/** The effects whose calls a claim is about: for a claim about a state, those that write it. */
export function subjectsOf(m: Machine, claim: Claim, { effects }: Inventory): Effect[] {
  if (!claim.state) return [...claim.effects];
  const writers = effects.filter(({ writes }) => writes).map((each) => effectIn(m, each));
  return [...new Set(claim.range(readerOf(m, writers)).map(({ call }) => call.effect))];
}
