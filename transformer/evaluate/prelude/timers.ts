// `node:timers/promises`.
import { either } from "./intrinsics.js";

export async function setTimeout(delay?: number, value?: unknown, options?: object): Promise<unknown> {
  Number(delay);
  await undefined;
  if (options !== undefined && either()) throw new Error("The operation was aborted");
  return value;
}
