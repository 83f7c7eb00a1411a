// `node:timers/promises`.
import { either, mayThrow } from "./intrinsics.js";

export async function setTimeout(delay?: number, value?: unknown, options?: object): Promise<unknown> {
  // Newer versions of Node take only a number.
  if (delay !== undefined && typeof delay !== "number") mayThrow();
  await undefined;
  if (options !== undefined && either()) throw new Error("The operation was aborted");
  return value;
}
