// An object store.
import { calls, contract, effect } from "ts-surety";

export interface StoredObject {
  key: string;
  bytes: number;
  modifiedAt: string;
  tier: "hot" | "cold";
  etag: string;
  legalHold?: boolean;
  tags: Record<string, string>;
}

export interface Listing {
  objects: StoredObject[];
  token: string | null;
}

export const list = effect(
  "storage.list",
  async (_prefix: string, _token?: string): Promise<Listing> => ({ objects: [], token: null }),
  {
    ensures: ({ objects }, prefix) =>
      objects.length <= 1000 &&
      objects.every(({ key, bytes }) => key.startsWith(prefix) && Number.isSafeInteger(bytes) && bytes >= 0),
    benign: true,
  },
);
export const read = effect("storage.read", async (_key: string): Promise<string> => "", { benign: true });
export const write = effect(
  "storage.write",
  async (
    _key: string,
    _body: string,
    _options?: { acl?: "private" | "public"; contentType?: string },
  ): Promise<void> => {},
);
export const copy = effect(
  "storage.copy",
  async (_from: string, _to: string): Promise<{ etag: string }> => ({ etag: "" }),
  {
    requires: (from, to) => from !== to,
  },
);
export const remove = effect("storage.remove", async (_key: string): Promise<void> => {});
export const removeMany = effect(
  "storage.removeMany",
  async (_keys: string[]): Promise<{ failed: string[] }> => ({ failed: [] }),
  {
    requires: (keys) => keys.length <= 100,
  },
);

const removed = calls(remove).concat(calls(removeMany).flatMap((keys) => keys));
const written = calls(write)
  .map((key) => key)
  .concat(calls(copy).map((_from, to) => to));

export const removesUnder = contract("storage.removesUnder", (prefixes: readonly string[]) =>
  removed.every((key) => prefixes.some((prefix) => key.startsWith(prefix))),
);
export const removesAtMost = contract("storage.removesAtMost", (n: number) => removed.count().atMost(n));
export const keeps = contract("storage.keeps", (key: string) => removed.where((other) => other === key).none());
export const respectsHolds = contract("storage.respectsHolds", () =>
  removed.after(list, ([key], { result }) => result.objects.some((object) => object.key === key && !object.legalHold)),
);
export const copiesBeforeRemoving = contract("storage.copiesBeforeRemoving", () =>
  removed.after(copy, ([key], { args }) => args[0] === key),
);
export const writesUnder = contract("storage.writesUnder", (prefix: string) =>
  written.every((key) => key.startsWith(prefix)),
);
export const noTraversal = contract("storage.noTraversal", () => written.every((key) => !key.includes("..")));
export const writesAtMost = contract("storage.writesAtMost", (n: number) => written.count().atMost(n));
export const neverPublic = contract("storage.neverPublic", () =>
  calls(write).every((_key, _body, options) => options?.acl !== "public"),
);
export const charactersAtMost = contract("storage.charactersAtMost", (n: number) =>
  calls(write)
    .sum((_key, body) => body.length)
    .atMost(n),
);
