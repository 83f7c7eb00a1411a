// Results of which only the kind is known. Each function first does to its arguments what a pure one does.
import { anyBoolean, anyNumber, anyString, pure } from "ts-surety/model";

export function someText(...args: unknown[]): string {
  pure(...args);
  return anyString();
}

export function someNumber(...args: unknown[]): number {
  pure(...args);
  return anyNumber();
}

export function someAnswer(...args: unknown[]): boolean {
  pure(...args);
  return anyBoolean();
}

/** NaN, or a whole number in the range. */
export const wholeOrNaN = (least: number, most: number): number =>
  Math.min(Math.max(Math.trunc(anyNumber()), least), most);

/** Any number in the range, which must not be empty. */
export const between = (least: number, most: number): number => Math.min(Math.max(anyNumber() || 0, least), most);

/** The same items, in any order. They are wrapped, since `sort` puts `undefined` last without asking. */
export const shuffled = <T>(items: readonly T[]): T[] =>
  Array.from(items, (item) => ({ item }))
    .sort(() => (anyBoolean() ? -1 : 1))
    .map(({ item }) => item);
