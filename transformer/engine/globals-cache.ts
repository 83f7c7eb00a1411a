// Keeps the globals that a project's last build read, so that an unchanged program need not be indexed again.
// Any file may write to any object, so a change anywhere in the program drops them all.
import type { GlobalId } from "../ir/nodes.js";
import type { Global } from "../ir/program.js";
import type { Recall } from "../lower/index.js";
import type { Store } from "./store.js";

interface Stored {
  fingerprint: string;
  globals: [GlobalId, Global][];
}

/** `save` stores whatever has been added to the table that `recall` gave. */
export function globalsCache(store: Store, project: unknown): { recall: Recall; save(): void } {
  const slot = store.slot<Stored>("globals", project);
  let recalled: { fingerprint: string; table: Map<GlobalId, Global>; size: number } | undefined;
  return {
    recall(fingerprint) {
      const stored = slot.read();
      const table = new Map(stored?.fingerprint === fingerprint ? stored.globals : []);
      recalled = { fingerprint, table, size: table.size };
      return table;
    },
    save() {
      if (!recalled) return;
      const { fingerprint, table, size } = recalled;
      if (table.size > size) slot.write({ fingerprint, globals: [...table] });
      else slot.touch();
    },
  };
}
