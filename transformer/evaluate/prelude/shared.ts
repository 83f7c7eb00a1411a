// What the models share. Nothing here is a built-in.

export function expectEntry(pair: unknown): void {
  if (typeof pair !== "object" && typeof pair !== "function") throw new TypeError("Not an entry object");
}

/** Tells a promise's `fulfil` that a timer was given it. No user's code can get hold of this function. */
export function byTimer(): void {}
