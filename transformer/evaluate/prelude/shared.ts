// What the models share. Nothing here is a built-in.

/** Tells a promise's `fulfil` that a timer was given it. No user's code can get hold of this function. */
export function byTimer(): void {}
