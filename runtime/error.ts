/** Why the runtime refused. */
export type SuretyErrorCode =
  | "no-receipt"
  | "bad-receipt"
  | "effect-not-proved"
  | "run-ended"
  | "argument"
  | "requires"
  | "ensures"
  | "guarantee"
  | "unknown-identifier"
  | "quota";

/** Lets `instanceof` recognise an error from another copy of the runtime. */
const BRAND = Symbol.for("ts-surety.error");

/** Everything that the runtime refuses. The message says what to do about it. */
export class SuretyError extends Error {
  override readonly name = "SuretyError";
  readonly code: SuretyErrorCode;
  /** The call at fault, if there is one. Not enumerable, since arguments may be secret and errors get logged. */
  declare readonly call?: { effect: string; args: unknown[] };

  constructor(code: SuretyErrorCode, message: string, options?: { cause?: unknown; call?: SuretyError["call"] }) {
    super(message, options);
    this.code = code;
    Object.defineProperties(this, { [BRAND]: { value: true }, call: { value: options?.call } });
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    return this === SuretyError ? BRAND in Object(value) : super[Symbol.hasInstance](value);
  }
}

// A proof takes `instanceof SuretyError` to run no code of the program.
Object.freeze(SuretyError);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
