// A class or a function has no name that survives a bundler, so the compiler marks those that a proof read as
// injected. The door (door.ts) then knows them when it meets them.
import { keep, keepFirst, noteMoment } from "./loading.js";
import { type Label, MARK, type Readers } from "./mark-format.js";
import type { Callback } from "./model.js";
import { registry } from "./registry.js";
import { descriptorOf } from "./values.js";

export interface Mark {
  id: string;
  readers?: Readers;
  /** For a class or its prototype: its members as they were written. One that was replaced at once is `null`. */
  members?: Map<PropertyKey, PropertyDescriptor | null>;
  /** For the same: what it inherited from. */
  parent?: unknown;
}

interface Marks {
  of: WeakMap<object, Mark>;
  /** Marked classes and module constants, by id. */
  values: Map<string, unknown>;
  /** What reads each marked variable, by id. */
  variables: Readers;
  /** The function inside each entry. */
  bodies: WeakMap<object, Callback>;
  /** What the innermost standard decorator was given. */
  undecorated: WeakSet<object>;
  fakes: WeakSet<object>;
}

export const marks = ((registry as { marks?: Marks }).marks ??= {
  of: new WeakMap(),
  values: new Map(),
  variables: {} as Readers,
  bodies: new WeakMap(),
  undecorated: new WeakSet(),
  fakes: new WeakSet(),
});

/** An entry stands for the function inside it: it can only refuse more. */
export function withoutEntry(value: unknown): unknown {
  const body = marks.bodies.get(value as object);
  return body ? withoutEntry(body) : value;
}

function markMembers(holder: object, { id, readers, decorated = [] }: Label): void {
  const members: Mark["members"] = new Map();
  for (const key of Reflect.ownKeys(holder)) {
    const member = descriptorOf(holder, key)!;
    const code = [member.value, member.get, member.set].filter((part) => typeof part === "function").map(withoutEntry);
    const isReplaced = decorated.includes(key as string) && !code.every((each) => marks.undecorated.has(each!));
    members.set(key, isReplaced ? null : member);
  }
  marks.of.set(holder, { id, readers, members, parent: Object.getPrototypeOf(holder) });
}

function mark(target: Callback & Record<string, Callback>, label: Label): unknown {
  const { kind, id, readers, name, method, decorated } = label;
  if (kind === "moment") noteMoment(id);
  if (kind === "kept") keep(target, label);
  if (kind === "first") keepFirst(target, label);
  if (kind === "undecorated") marks.undecorated.add(target);
  if (kind === "constant" || kind === "class") marks.values.set(id, target);
  if (kind === "variable") marks.variables[id] = target;
  if (kind === "function") marks.of.set(method === undefined ? target : target[method]!, { id, readers });
  if (name) Object.defineProperty(target, "name", { value: name });
  if (kind === "class" && (!decorated?.includes("constructor") || marks.undecorated.has(target))) {
    markMembers(target, label);
    markMembers(target.prototype as object, label);
  }
  return target;
}

if (!(MARK in globalThis)) Object.defineProperty(globalThis, MARK, { value: mark });
