// Nest's logger prints to the console, unless the program puts a logger of its own behind it.
import { anyBoolean, anyString, mayThrow, unmodelled } from "ts-surety/model";

let isOverridden = false;

function print(values: unknown[]): void {
  if (isOverridden) unmodelled("Nest's `Logger`, since the program calls `Logger.overrideLogger`");
  // A message may be given as a function that makes it.
  for (const value of values) if (typeof value === "function" && anyBoolean()) console.log(value());
  console.log(...values);
  if (values.some((value) => typeof value === "object")) mayThrow();
}

class Printer {
  declare context: unknown;

  constructor(context?: unknown) {
    this.context = context;
  }

  log(...values: unknown[]): void {
    print(values);
  }
  error(...values: unknown[]): void {
    print(values);
  }
  warn(...values: unknown[]): void {
    print(values);
  }
  debug(...values: unknown[]): void {
    print(values);
  }
  verbose(...values: unknown[]): void {
    print(values);
  }
  fatal(...values: unknown[]): void {
    print(values);
  }
}

export class Logger extends Printer {
  static log(...values: unknown[]): void {
    print(values);
  }
  static error(...values: unknown[]): void {
    print(values);
  }
  static warn(...values: unknown[]): void {
    print(values);
  }
  static debug(...values: unknown[]): void {
    print(values);
  }
  static verbose(...values: unknown[]): void {
    print(values);
  }
  static fatal(...values: unknown[]): void {
    print(values);
  }
  static isLevelEnabled(): boolean {
    return anyBoolean();
  }
  static getTimestamp(): string {
    return anyString();
  }
  static overrideLogger(): void {
    isOverridden = true;
  }
}

export const $Logger = (): Logger => new Logger(anyString());
