// What a build's layers declare, reached or not, so that the gate can tell a rule that holds from one that names nothing.
import type { Layers } from "../attest/attestation.js";
import type { Analysis } from "../engine/index.js";
import { isOutOfReach, meaningsIn, Register, tolerantMachine } from "../engine/layers.js";
import type { Machine } from "../evaluate/machine.js";
import { layerImports } from "./digests.js";

export function layersOf(analysis: Analysis): Layers {
  const { lowered } = analysis;
  const program = lowered.entries.length > 0 ? lowered.program : lowered.layersAlone;
  const register = new Register();
  const clients = new Map<string, Layers["clients"][number]>();
  let m: Machine | undefined;
  for (const id of lowered.trustedGlobals()) {
    try {
      for (const meaning of meaningsIn((m ??= tolerantMachine(program, register)), id)) {
        if (meaning.is !== "client") continue;
        const { name, outsideRuns } = meaning.adoption;
        clients.set(name, { name, outsideRuns, members: meaning.members });
      }
    } catch (error) {
      if (!isOutOfReach(error)) throw error;
      m = undefined;
    }
  }
  const named = (kind: string): string[] =>
    [...register.places.keys()].flatMap((key) => (key.startsWith(kind) ? [key.slice(kind.length)] : [])).sort();
  return {
    effects: named("effect ").filter((name) => !clients.has(name)),
    contracts: named("contract "),
    clients: [...clients.keys()].sort().map((name) => clients.get(name)!),
    imports: layerImports(analysis),
  };
}
