// What a name is on a built-in object with hidden state, such as a Date, a Buffer or a timer.
//
// Sound because a member is only called a method or data if every object of the class has it as one. Of any other
// name nothing is assumed, least of all that it is missing.
import { newerMembers } from "../../models/builtins.js";
import type { Key } from "../values/types.js";
import { isMemberOfAny } from "./members.js";

/** A key that is a number, but not a known one. */
export const ELEMENT = Symbol("#element");

/** `perhaps` is a method that some objects of the class lack. `unlisted` may be anything, and may act. */
export type Member = "method" | "perhaps" | "data" | "unlisted";
type Members = ReadonlyMap<Key, Member>;

const named = (member: Member, names: string): [Key, Member][] => names.split(" ").map((name) => [name, member]);

/** Whether it leads from a view to the bytes around it, which in Node's pool are other code's. */
export const isMemory = (key: Key | undefined): boolean => key === "buffer" || key === "parent";

const leadsToCode = (key: Key): boolean => typeof key === "string" && /^(?:__\w+__|constructor)$/.test(key);

function membersOn(prototype: object | null): [Key, Member][] {
  if (!prototype) return [];
  const own = Reflect.ownKeys(prototype)
    .filter((key) => !isMemory(key) && !leadsToCode(key))
    .map((key): [Key, Member] => {
      const value: unknown = Object.getOwnPropertyDescriptor(prototype, key)!.value;
      return [key, typeof value === "function" ? "method" : "data"];
    });
  return [...membersOn(Object.getPrototypeOf(prototype) as object | null), ...own];
}

const perhaps = (members: [Key, Member][]): [Key, Member][] =>
  members.flatMap(([key, member]) => (member === "data" ? [] : [[key, "perhaps"]]));

const OF_OBJECT = membersOn(Object.prototype);
const OF_TYPED_ARRAY: [Key, Member][] = [...membersOn(Int8Array.prototype), [ELEMENT, "data"]];
const OF_COLLECTION = named("method", "get has set append delete forEach keys values entries");

/** Members that are newer than the oldest supported Node are `perhaps`, whichever Node builds. */
const LISTS: Record<string, [Key, Member][]> = {
  Date: [...membersOn(Date.prototype), ...named("perhaps", "toTemporalInstant")],
  RegExp: [...membersOn(RegExp.prototype), ["lastIndex", "data"]],
  URL: membersOn(URL.prototype),
  URLSearchParams: membersOn(URLSearchParams.prototype),
  TextEncoder: membersOn(TextEncoder.prototype),
  TextDecoder: membersOn(TextDecoder.prototype),
  // It may be a Buffer.
  Uint8Array: [
    ...perhaps(membersOn(Buffer.prototype as object)),
    ...OF_TYPED_ARRAY,
    ...named("perhaps", "toBase64 toHex setFromBase64 setFromHex"),
  ],
  DataView: [...membersOn(DataView.prototype), ...named("perhaps", "getFloat16 setFloat16")],
  ArrayBuffer: [...membersOn(ArrayBuffer.prototype), ...named("perhaps", "transfer transferToFixedLength")],
  Headers: [...OF_COLLECTION, ["getSetCookie", "method"]],
  FormData: [...OF_COLLECTION, ["getAll", "method"]],
  Blob: named("data", "size type"),
  AbortSignal: named("data", "aborted reason"),
  Hash: [...named("method", "update digest"), ["copy", "perhaps"]],
  Intl: [...named("perhaps", "format formatToParts formatRange compare select of"), ["resolvedOptions", "method"]],
  Timeout: named("method", "ref unref hasRef close"),
  Immediate: named("method", "ref unref hasRef"),
  Iterator: [],
  Stream: [],
};

const CLASSES = new Map<string, Members>(
  Object.entries(LISTS).map(([name, members]) => [name, new Map([...OF_OBJECT, ...members])]),
);
const TYPED_ARRAY: Members = new Map(OF_TYPED_ARRAY);
const ERROR: Members = new Map(membersOn(Error.prototype));

/** The methods of whatever plain data may hold. */
const OF_ANY_CLASS: Members = new Map([
  ..."Date RegExp URL URLSearchParams TextEncoder TextDecoder Uint8Array DataView ArrayBuffer"
    .split(" ")
    .flatMap((name) => perhaps(LISTS[name]!)),
  ...perhaps([...membersOn(Set.prototype), ...membersOn(Map.prototype)]),
  ...named("perhaps", ["Set.prototype", "Map.prototype"].flatMap(newerMembers).join(" ")),
  ["buffer", "unlisted"],
]);

export const isTypedArray = (className: string): boolean => /^(?:Big)?(?:Int|Uint|Float)\d+\w*Array$/.test(className);

/** Whether it has no members but those of its class. An error has any, and so has an object of no known class. */
export const isClosed = (className: string): boolean => CLASSES.has(className) || isTypedArray(className);

/** `key` is `undefined` if it is computed. */
export function instanceMember(className: string, key: Key | undefined): Member {
  if (key === undefined) return isClosed(className) ? "unlisted" : "data";
  if (isClosed(className)) {
    const isIndex = typeof key === "string" && String(Number(key)) === key;
    return (CLASSES.get(className) ?? TYPED_ARRAY).get(isIndex ? ELEMENT : key) ?? "unlisted";
  }
  if (typeof key === "string" && /^__\w+etter__$/.test(key)) return "unlisted";
  return (className.endsWith("Error") ? ERROR : OF_ANY_CLASS).get(key) ?? "data";
}

export const isInstanceMethod = (key: Key): boolean => OF_ANY_CLASS.get(key) === "perhaps";

/** Whether any built-in has a method of this name. */
export const isBuiltinMethod = (key: Key): boolean => isMemberOfAny(key) || isInstanceMethod(key);
