// A match is followed exactly: the first case that fits has its handler called at once, and no later case is tried.
import { anyBoolean, anyString, installed, standsFor } from "ts-surety/model";
import { ANONYMOUS, fits } from "./matching.js";

standsFor({ "ts-pattern": "^5" });

export * as P from "./patterns.js";
export * as Pattern from "./patterns.js";

type Handler = (selected: unknown, input?: unknown) => unknown;

export class NonExhaustiveError extends Error {
  declare input: unknown;

  constructor(input: unknown) {
    super(anyString());
    this.input = input;
  }
}

function unmatched(input: unknown): never {
  try {
    JSON.stringify(input);
  } catch {
    // It is then shown as it is.
  }
  throw new NonExhaustiveError(input);
}

class Match {
  declare private input: unknown;
  declare private isMatched: boolean;
  declare private result: unknown;

  constructor(input: unknown, isMatched = false, result?: unknown) {
    this.input = input;
    this.isMatched = isMatched;
    this.result = result;
  }
  with(...args: unknown[]): Match {
    const { input } = this;
    if (this.isMatched) return new Match(input, true, this.result);
    const handler = args[args.length - 1] as Handler;
    const guard = args.length === 3 && typeof args[1] === "function" ? (args[1] as Handler) : undefined;
    const patterns = args.slice(0, guard ? 1 : -1);
    // Early versions try a guarded pattern again if it fails.
    if (guard && installed("<5.9") && anyBoolean()) patterns.push(args[0]);
    const selected: Record<string, unknown> = {};
    let selects = false;
    const select = (name: string, value: unknown): void => {
      selects = true;
      selected[name] = value;
    };
    if (!patterns.some((pattern) => fits(pattern, input, select)) || (guard && !guard(input))) return new Match(input);
    return new Match(
      input,
      true,
      handler(!selects ? input : ANONYMOUS in selected ? selected[ANONYMOUS] : selected, input),
    );
  }
  when(test: Handler, handler: Handler): Match {
    const { input } = this;
    if (this.isMatched) return new Match(input, true, this.result);
    return test(input) ? new Match(input, true, handler(input, input)) : new Match(input);
  }
  otherwise(handler: Handler): unknown {
    return this.isMatched ? this.result : handler(this.input);
  }
  exhaustive(handler: Handler = unmatched): unknown {
    return this.otherwise(handler);
  }
  run(): unknown {
    return this.exhaustive();
  }
  returnType(): Match {
    return this;
  }
  narrow(): Match {
    return this;
  }
}

export const match = (input: unknown): Match => new Match(input);

export function isMatching(pattern: unknown, ...values: unknown[]): unknown {
  if (values.length > 1) throw new Error("isMatching takes one or two arguments.");
  return values.length === 0 ? (value: unknown) => fits(pattern, value) : fits(pattern, values[0]);
}
