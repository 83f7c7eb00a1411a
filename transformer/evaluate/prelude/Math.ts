import { larger, smaller } from "./intrinsics.js";

export function min(...values: unknown[]): number {
  let least = values.length > 0 ? +(values[0] as number) : Infinity;
  for (const value of values.slice(1)) least = smaller(least, value);
  return least;
}

export function max(...values: unknown[]): number {
  let most = values.length > 0 ? +(values[0] as number) : -Infinity;
  for (const value of values.slice(1)) most = larger(most, value);
  return most;
}
