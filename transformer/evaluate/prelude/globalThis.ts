import { either, expectFunction, isResolver, unsupported } from "./intrinsics.js";
import { byTimer } from "./shared.js";

type Callback = (...args: unknown[]) => void;

/** Nothing awaits it, so a callback that can make an effect is refused. It may have been cancelled. */
async function later(callback: Callback, args: unknown[]): Promise<void> {
  await undefined;
  if (either()) callback(...args);
}

function schedule(callback: Callback, args: unknown[]): object {
  expectFunction(callback);
  if (isResolver(callback)) callback(args[0], byTimer);
  else void later(callback, args);
  const timer = {
    ref: (): object => timer,
    unref: (): object => timer,
    close: (): object => timer,
    hasRef: (): boolean => either(),
    refresh: (): never => unsupported("a timer that is restarted", "Await a new one."),
  };
  return timer;
}

export function setTimeout(callback: Callback, delay?: number, ...args: unknown[]): object {
  Number(delay);
  return schedule(callback, args);
}

export function setImmediate(callback: Callback, ...args: unknown[]): object {
  return schedule(callback, args);
}

export function queueMicrotask(callback: Callback): void {
  schedule(callback, []);
}

export function setInterval(): never {
  return unsupported("`setInterval`, whose callback outlives the run", "Await a sleep in a loop.");
}
