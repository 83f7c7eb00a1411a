// Holds each name in a policy to the build's layers. A rule about a name that nothing has would never be broken.
import { overlap } from "../../runtime/adopted/paths.js";
import { nearest } from "../../runtime/identifiers.js";
import { leadsToMethod } from "../ir/members.js";
import type { AttestedReceipt, Layers } from "./attestation.js";
import { bundledLayers } from "./bundled.js";
import type { Guarantee, Policy } from "./policy.js";

type Kind = "effect" | "contract";

export interface Resolved {
  /** The policy, in the names that receipts use. */
  policy: Policy;
  /** A sentence for each name that is wrong. */
  faults: string[];
  /** The names that may be right, in a build whose attestation does not list its layers. */
  unchecked: string[];
}

/** `layers` has an item for each attestation: nothing for one that does not list them. */
export function resolveNames(policy: Policy, layers: (Layers | undefined)[], receipts: AttestedReceipt[]): Resolved {
  const listed = layers.flatMap((each) => each ?? []);
  const known = knownNames(listed, receipts);
  const clients = listed.flatMap((each) => each.clients);
  const faults = new Set<string>();
  const unchecked = new Set<string>();

  const resolve = (kind: Kind, name: string): string[] => {
    const matches = kind === "effect" ? overlap : (a: string, b: string): boolean => a === b;
    const found = [...known[kind]].filter(([each]) => matches(name, each));
    if (found.length > 0)
      return [name, ...found.flatMap(([each, registered]) => (each === registered ? [] : registered))];
    const all = [...known[kind].keys()];
    const twin = all.find((each) => matches(loosely(name), loosely(each)));
    const isPlain = !twin && name === name.trim();
    if (isPlain && kind === "effect" && clients.some((client) => isMethodOf(client, name))) return [name];
    if (isPlain && policy.mayBeAbsent.includes(name)) return [name];
    if (isPlain && listed.length < layers.length) unchecked.add(name);
    else faults.add(complaint(kind, name, twin ?? nearest(name, all)));
    return [name];
  };
  const demanded = (guarantees: Guarantee[]): Guarantee[] =>
    guarantees.map(({ name, args }) => ({ name: resolve("contract", name).at(-1)!, args }));

  // Code outside any run could break such a rule, and no receipt would show it.
  const open = policy.refuseOutsideRuns === false ? [] : clients.filter(({ outsideRuns }) => outsideRuns);
  for (const name of [...policy.forbidEffects, ...policy.effects.map((rule) => rule.name)]) {
    const fix = 'Set "refuseOutsideRuns" to false if the rule need only bind entries.';
    if (open.some((client) => isMethodOf(client, name)))
      faults.add(`The policy names ${name}, which code outside any run may call. ${fix}`);
  }

  const resolved = {
    ...policy,
    entries: policy.entries.map((rule) => ({ ...rule, guarantees: demanded(rule.guarantees) })),
    effects: policy.effects.flatMap((rule) =>
      resolve("effect", rule.name).map((name) => ({ name, guarantees: demanded(rule.guarantees) })),
    ),
    forbidEffects: policy.forbidEffects.flatMap((name) => resolve("effect", name)),
  };
  return { policy: resolved, faults: [...faults], unchecked: [...unchecked] };
}

/** The registered name that each acceptable one stands for. */
function knownNames(layers: Layers[], receipts: AttestedReceipt[]): Record<Kind, Map<string, string>> {
  const effects = [
    ...layers.flatMap((each) => each.effects),
    ...receipts.flatMap((receipt) => receipt.effects.map(({ name }) => name)),
  ];
  const contracts = [
    "onlyEffects",
    "unconstrained",
    ...layers.flatMap((each) => each.contracts),
    ...receipts.flatMap((receipt) => [...receipt.contracts, ...receipt.policies].map(({ name }) => name)),
  ];
  // Where a project has a `db` of its own, `db.delete` is a slip unless that has one too.
  const taken = [...effects, ...layers.flatMap(({ clients }) => clients.map(({ name }) => `${name}.`))];
  const table = (kind: Kind, own: string[]): Map<string, string> => {
    const bundled = bundledLayers().flatMap((layer) => {
      const isFree = !taken.some((name) => name.startsWith(layer.prefix));
      return layer[kind].filter(([, registered]) => isFree || own.includes(registered));
    });
    return new Map([...bundled, ...own.map((name) => [name, name] as const)]);
  };
  return { effect: table("effect", effects), contract: table("contract", contracts) };
}

function isMethodOf({ name, members }: Layers["clients"][number], path: string): boolean {
  const parts = path.split(".");
  const head = parts.splice(0, name.split(".").length).join(".");
  if (head === `${name}()`) return members[0]!.callable;
  return overlap(head, name) && !parts.includes("") && leadsToMethod(members, 0, parts);
}

const loosely = (name: string): string => name.replace(/\s/g, "").toLowerCase();

function complaint(kind: Kind, name: string, near?: string): string {
  const fix = near ? `Did you mean "${near}"?` : 'If it is meant for other builds, list it under "mayBeAbsent".';
  return `The policy names the ${kind} "${name}", which no layer of this build has. ${fix}`;
}
