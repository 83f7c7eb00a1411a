// What changed between two builds' receipts, as Markdown for a pull request.
import { canonicalJson } from "../../runtime/datum.js";
import { printable } from "../report/catalogue.js";
import type { AttestedReceipt } from "./attestation.js";
import { implies } from "./implication.js";
import type { Part } from "./parts.js";
import { showGuarantee } from "./policy.js";

type Contract = AttestedReceipt["contracts"][number];

/** Some Markdown. A change `isSafe` if the new build promises all that the old one did, and can do no more. */
interface Change {
  text: string;
  isSafe: boolean;
}

/** What a build is the safer for having less of. */
const BURDENS: Record<string, (receipt: AttestedReceipt) => string[]> = {
  effect: ({ effects }) => effects.map(({ name }) => name),
  assumption: ({ assumptions }) => assumptions,
  warning: ({ warnings }) => warnings.map(({ message }) => message),
};

export function diffOf(before: Map<string, Part>, after: Map<string, Part>): Change {
  const sections = [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((name) => {
    const [from, to] = [before.get(name) ?? { receipts: [] }, after.get(name) ?? { receipts: [] }];
    if (from.digest !== undefined && from.digest === to.digest) return [];
    if (from.receipts && to.receipts) return entrySections(name, from.receipts, to.receipts);
    const side = from.receipts ? "the new build" : to.receipts ? "the old build" : "either build";
    const text = `### Not compared: ${code(name)}\n\nIt cannot be found from ${side}, or has been rebuilt since. Its entries may have changed.`;
    return { text, isSafe: false };
  });
  const body = sections.map(({ text }) => text).join("\n\n") || "No entry, effect, guarantee or assumption changed.";
  return { text: `## Guarantees\n\n${body}\n`, isSafe: sections.every(({ isSafe }) => isSafe) };
}

function entrySections(part: string, before: AttestedReceipt[], after: AttestedReceipt[]): Change[] {
  const [old, current] = [byEntry(before), byEntry(after)];
  const owner = part && ` of ${code(part)}`;
  return [...new Set([...old.keys(), ...current.keys()])].sort().flatMap((id) => {
    const [from, to] = [old.get(id), current.get(id)];
    const layers = from && to ? digestChanges(from, to) : [];
    const hasSameLayers = layers.every(({ isSafe }) => isSafe);
    const promises = (aspect: string, field: "contracts" | "policies"): Change[] =>
      contractChanges(aspect, from?.[field] ?? [], to?.[field] ?? [], from && to ? { hasSameLayers } : undefined);
    const lines = [
      ...promises("guarantee", "contracts"),
      ...promises("policy", "policies"),
      ...Object.entries(BURDENS).flatMap(([aspect, of]) =>
        burdenChanges(aspect, from ? of(from) : [], to ? of(to) : []),
      ),
      ...layers,
    ];
    if (lines.length === 0) return [];
    const { name, file } = (to ?? from)!.entry;
    const heading = `### ${!from ? "Added" : !to ? "Removed" : "Changed"}: ${code(name)} in ${code(file)}${owner}`;
    const text = `${heading}\n\n${lines.map((line) => `- ${line.text}`).join("\n")}`;
    return { text, isSafe: !!from && !!to && lines.every(({ isSafe }) => isSafe) };
  });
}

/** Entries that share a file and a name are paired in source order. */
function byEntry(receipts: AttestedReceipt[]): Map<string, AttestedReceipt> {
  const found = new Map<string, AttestedReceipt>();
  for (const receipt of receipts) {
    let id = `${receipt.entry.file}\0${receipt.entry.name}`;
    while (found.has(id)) id += "\0";
    found.set(id, receipt);
  }
  return found;
}

/** Without `compared`, the entry is in one build only, and nothing is marked. */
function contractChanges(
  aspect: string,
  before: Contract[],
  after: Contract[],
  compared?: { hasSameLayers: boolean },
): Change[] {
  // A version 1 receipt has no digest of a contract's own code.
  const isAlike = (a: Contract, b: Contract): boolean =>
    !LAYERLESS.includes(a.name) && !(a.definition && b.definition)
      ? !!compared?.hasSameLayers
      : a.definition === b.definition;
  const entails = (a: Contract, b: Contract): boolean => isAlike(a, b) && (implies(a, b, a) || implies(a, b, b));
  const isKept = (one: Contract, others: Contract[]): boolean =>
    others.some(
      (other) => canonicalJson([one.name, one.args]) === canonicalJson([other.name, other.args]) && isAlike(one, other),
    );
  const shown = (each: Contract): string => code(`${showGuarantee(each)}${each.says ? `: ${each.says}` : ""}`);
  const marked = (text: string, from: Contract[], to: Contract[]): Change => {
    const way = wayOf(
      from,
      to,
      from.every((each) => after.some((other) => entails(other, each))),
      to.every((each) => before.some((other) => entails(other, each))),
    );
    return { text: compared ? `${text} (**${way}**)` : text, isSafe: way === "tighter" || way === "the same" };
  };

  const added = after.filter((each) => !isKept(each, before));
  const lines = before
    .filter((each) => !isKept(each, after))
    .map((old) => {
      const index = added.findIndex(({ name }) => name === old.name);
      const [next] = index < 0 ? [] : added.splice(index, 1);
      if (!next) return marked(`Removed ${aspect} ${shown(old)}`, [old], []);
      const isRedefined = shown(old) === shown(next);
      return marked(
        isRedefined
          ? `Changed the code behind ${aspect} ${shown(old)}`
          : `Changed ${aspect} ${shown(old)} to ${shown(next)}`,
        [old],
        [next],
      );
    });
  return [...lines, ...added.map((each) => marked(`Added ${aspect} ${shown(each)}`, [], [each]))];
}

const LAYERLESS = ["onlyEffects", "unconstrained"];

/** `keepsOld` and `hadNew` say whether the guarantees of each build imply the other's part in the change. */
function wayOf(from: Contract[], to: Contract[], keepsOld: boolean, hadNew: boolean): string {
  // `unconstrained` promises nothing, and excuses more the more that it lists.
  if ([...from, ...to][0]!.name === "unconstrained") {
    const [was, is] = [from, to].map((side) => ({ name: "onlyEffects", args: side[0]?.args ?? [] })) as [
      Contract,
      Contract,
    ];
    [keepsOld, hadNew] = [implies(is, was, is), implies(was, is, was)];
  }
  return keepsOld ? (hadNew ? "the same" : "tighter") : hadNew ? "looser" : "neither tighter nor looser";
}

const burdenChanges = (aspect: string, before: string[], after: string[]): Change[] => [
  ...before
    .filter((text) => !after.includes(text))
    .map((text) => ({ text: `Removed ${aspect} ${code(text)}`, isSafe: true })),
  ...after
    .filter((text) => !before.includes(text))
    .map((text) => ({ text: `Added ${aspect} ${code(text)}`, isSafe: false })),
];

function digestChanges(from: AttestedReceipt, to: AttestedReceipt): Change[] {
  return Object.keys(to.digests)
    .filter((name) => from.digests[name] !== to.digests[name])
    .map((name) =>
      name === "code"
        ? { text: "Its code changed, and was proved again", isSafe: true }
        : { text: `${name in from.digests ? "Changed" : "Added"} trusted layer ${code(name)}`, isSafe: false },
    );
}

/** A code span, in which nothing is markup, a link or a mention. */
function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 ? " " : "";
  return `${fence}${padding}${printable(text)}${padding}${fence}`;
}
