// What the models share. Nothing here is a built-in.
import { either } from "./intrinsics.js";

/** For a built-in that is newer than the oldest supported Node. */
export function mayBeMissing(): void {
  if (either()) throw new TypeError("Not a function");
}

/** Tells a promise's `fulfil` that a timer was given it. No user's code can get hold of this function. */
export function byTimer(): void {}
