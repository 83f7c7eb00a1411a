// The names in the code that an entry and its claims can reach, whether or not a run gets there.
import { eachProperty, mentionedGlobals } from "../../ir/walk.js";
import type { Machine } from "../machine.js";

export interface Vocabulary {
  /** Every string, but for the keys that only define something. */
  readonly words: Set<string>;
  /** Those that are written as the name of a property. */
  readonly keys: Set<string>;
}

const vocabularies = new WeakMap<object, Vocabulary>();

const textOf = (node: unknown): string | undefined => {
  const { kind, value } = node as { kind?: unknown; value?: unknown };
  return kind === "literal" && typeof value === "string" ? value : undefined;
};

export function vocabularyOf(m: Machine): Vocabulary {
  const { entry } = m.reads;
  const found: Vocabulary = { words: new Set(), keys: new Set() };
  if (!entry) return found;
  if (vocabularies.has(entry)) return vocabularies.get(entry)!;
  const [pending, seen] = [[entry] as unknown[], new Set<string>()];
  for (const ir of pending) {
    const defining = new Set<unknown>();
    eachProperty(ir, (node, key) => {
      if (key === "key" && "value" in node) defining.add(node.key);
      const name = key === "key" && "object" in node ? textOf(node.key) : undefined;
      if (name !== undefined) found.keys.add(name);
      const text = key === "value" && !defining.has(node) ? textOf(node) : undefined;
      if (text !== undefined) found.words.add(text);
    });
    for (const id of mentionedGlobals(ir)) {
      if (seen.has(id)) continue;
      seen.add(id);
      const { init, place } = m.program.global(id);
      pending.push(init, place);
    }
  }
  vocabularies.set(entry, found);
  return found;
}
