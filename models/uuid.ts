// An id is any text of the right form. Nothing says that two differ: that is likely, not certain.
import { anyBoolean, anyString, handOver, pure, standsFor, withMembers, wrongChoice } from "ts-surety/model";
import { someNumber } from "./unknowns.js";

standsFor({ uuid: ">=8 <15" }, { pure: ["parse"] });

export const NIL = "00000000-0000-0000-0000-000000000000";
export const MAX = "ffffffff-ffff-ffff-ffff-ffffffffffff";

function anyId(): string {
  const id = anyString();
  return id.length === 36 && /^[0-9a-f-]*$/.test(id) ? id : wrongChoice();
}

/** Options may hold a generator, or bytes that it changes, and a buffer is filled. */
function generated(...args: unknown[]): unknown {
  return args.every((each) => each === undefined) ? anyId() : handOver(...args);
}

class Named {
  static readonly DNS = "6ba7b810-9dad-11d1-80b4-00c04fd430c8";
  static readonly URL = "6ba7b811-9dad-11d1-80b4-00c04fd430c8";
}

function hashed(name: unknown, namespace: unknown, ...buffer: unknown[]): unknown {
  if (buffer.length > 0) return handOver(name, namespace, ...buffer);
  pure(name, namespace);
  return anyId();
}

export const v5 = withMembers(hashed, Named);

export const validate = (id: unknown): boolean =>
  typeof id === "string" && id.length === 36 && /^[0-9a-fA-F-]*$/.test(id) && anyBoolean();

export { generated as v1, v5 as v3, generated as v4, generated as v6, generated as v7, someNumber as version };
