import { either, expectFunction, isResolver, newTimer, unknownReceiver, unsupported } from "./intrinsics.js";
import { byTimer } from "./shared.js";

type Callback = (...args: unknown[]) => void;

/** Nothing awaits it, so a callback that can make an effect is refused. It may have been cancelled. */
async function later(callback: Callback, args: unknown[]): Promise<void> {
  await undefined;
  if (either()) callback.call(unknownReceiver(), ...args);
}

function schedule(callback: Callback, args: unknown[]): void {
  expectFunction(callback);
  if (isResolver(callback)) callback(args[0], byTimer);
  else void later(callback, args);
}

export function setTimeout(callback: Callback, _delay?: number, ...args: unknown[]): object {
  schedule(callback, args);
  return newTimer("Timeout");
}

export function setImmediate(callback: Callback, ...args: unknown[]): object {
  schedule(callback, args);
  return newTimer("Immediate");
}

export function queueMicrotask(callback: Callback): void {
  schedule(callback, []);
}

export function setInterval(): never {
  return unsupported("`setInterval`, whose callback outlives the run", "Await a sleep in a loop.");
}
