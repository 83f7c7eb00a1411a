// What changed between two builds' receipts, as Markdown for a pull request.
import { printable } from "../report/catalogue.js";
import type { AttestedReceipt } from "./attestation.js";
import type { Part } from "./parts.js";
import { showGuarantee } from "./policy.js";

/** Items with one `key` are the same thing, changed if their `text` differs. */
interface Item {
  key: string;
  text: string;
}

const same = (text: string): Item => ({ key: text, text });
const contractItem = (contract: AttestedReceipt["contracts"][number]): Item => ({
  key: contract.name,
  text: `${showGuarantee(contract)}${contract.says ? `: ${contract.says}` : ""}`,
});

const ASPECTS: Record<string, (receipt: AttestedReceipt) => Item[]> = {
  guarantee: ({ contracts }) => contracts.map(contractItem),
  policy: ({ policies }) => policies.map(contractItem),
  effect: ({ effects }) => effects.map(({ name }) => same(name)),
  assumption: ({ assumptions }) => assumptions.map(same),
  warning: ({ warnings }) => warnings.map(({ message }) => same(message)),
};

export function renderDiff(before: Map<string, Part>, after: Map<string, Part>): string {
  const sections = [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((name) => {
    const [from, to] = [before.get(name) ?? { receipts: [] }, after.get(name) ?? { receipts: [] }];
    if (from.digest !== undefined && from.digest === to.digest) return [];
    if (from.receipts && to.receipts) return entrySections(name, from.receipts, to.receipts);
    const side = from.receipts ? "the new build" : to.receipts ? "the old build" : "either build";
    return `### Not compared: ${code(name)}\n\nIt cannot be found from ${side}, or has been rebuilt since. Its entries may have changed.`;
  });
  return `## Guarantees\n\n${sections.join("\n\n") || "No entry, effect, guarantee or assumption changed."}\n`;
}

function entrySections(part: string, before: AttestedReceipt[], after: AttestedReceipt[]): string[] {
  const [old, current] = [byEntry(before), byEntry(after)];
  const owner = part && ` of ${code(part)}`;
  return [...new Set([...old.keys(), ...current.keys()])].sort().flatMap((id) => {
    const [from, to] = [old.get(id), current.get(id)];
    const lines = Object.entries(ASPECTS).flatMap(([aspect, itemsOf]) =>
      changes(aspect, from ? itemsOf(from) : [], to ? itemsOf(to) : []),
    );
    if (from && to) lines.push(...digestChanges(from, to));
    const { name, file } = (to ?? from)!.entry;
    const change = !from ? "Added" : !to ? "Removed" : "Changed";
    return lines.length > 0
      ? [`### ${change}: ${code(name)} in ${code(file)}${owner}\n\n${lines.map((line) => `- ${line}`).join("\n")}`]
      : [];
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

function changes(aspect: string, before: Item[], after: Item[]): string[] {
  const lacking = (items: Item[], others: Item[]): Item[] =>
    items.filter(({ text }) => !others.some((other) => other.text === text));
  const added = lacking(after, before);
  const lines = lacking(before, after).map(({ key, text }) => {
    const index = added.findIndex((item) => item.key === key);
    if (index < 0) return `Removed ${aspect} ${code(text)}`;
    return `Changed ${aspect} ${code(text)} to ${code(added.splice(index, 1)[0]!.text)}`;
  });
  return [...lines, ...added.map(({ text }) => `Added ${aspect} ${code(text)}`)];
}

function digestChanges(from: AttestedReceipt, to: AttestedReceipt): string[] {
  return Object.keys(to.digests)
    .filter((name) => from.digests[name] !== to.digests[name])
    .map((name) =>
      name === "code"
        ? "Its code changed, and was proved again"
        : `${name in from.digests ? "Changed" : "Added"} trusted layer ${code(name)}`,
    );
}

/** A code span, in which nothing is markup, a link or a mention. */
function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 ? " " : "";
  return `${fence}${padding}${printable(text)}${padding}${fence}`;
}
