// Issues hold the parts of the input that they are about, so an input that fails is handed over.
import { anyBoolean, anyString, forget, handOver, keep, standsFor } from "ts-surety/model";
import { attempt, type Schema } from "./schema.js";

standsFor({ valibot: "^1" });

export * from "./actions.js";
export * from "./schemas.js";

export class ValiError extends Error {
  declare issues: unknown;

  constructor(issues: unknown) {
    super(anyString());
    this.name = "ValiError";
    this.issues = issues;
  }
}

export function safeParse(schema: Schema, input: unknown, config?: object): Record<string, unknown> {
  // It may hold a function that words each issue, even of an option of a union that is then passed over.
  if (config && "message" in config) forget(config, input);
  const passed = attempt(schema, input);
  if (passed) return { typed: true, success: true, output: passed.output, issues: undefined };
  return { typed: anyBoolean(), success: false, output: forget(input), issues: handOver() ?? [] };
}

export function parse(schema: Schema, input: unknown, config?: object): unknown {
  const { success, output, issues } = safeParse(schema, input, config);
  if (!success) throw new ValiError(issues);
  return output;
}

export const parseAsync = async (...args: Parameters<typeof parse>): Promise<unknown> => parse(...args);
export const safeParseAsync = async (...args: Parameters<typeof parse>): Promise<unknown> => safeParse(...args);
export const is = (schema: Schema, input: unknown): boolean => attempt(schema, input) !== undefined;
export const assert = (schema: Schema, input: unknown): void => void parse(schema, input);
export const isValiError = (error: unknown): boolean => error instanceof ValiError;

const handed = (...args: unknown[]): unknown => handOver(...args);

const kept = (...args: unknown[]): unknown => keep(...args);

export { kept as setGlobalConfig, kept as setGlobalMessage, kept as setSchemaMessage, kept as setSpecificMessage };
export { handed as flatten, handed as getDotPath, handed as summarize };
