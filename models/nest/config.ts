// A setting may be any data. It is not an effect, although Nest may take it from the environment.
import { anyData, mayThrow, standsFor, unmodelled } from "ts-surety/model";

standsFor({ "@nestjs/config": ">=0.5 <5", "@nestjs/config/**": ">=0.5 <5" });

/** `{ infer: true }` in the place of the fallback is only for the types. */
const isOptions = (value: unknown): boolean => Boolean((value as { infer?: unknown } | undefined)?.infer);

export class ConfigService {
  constructor(settings?: unknown) {
    if (settings !== undefined) unmodelled("a `ConfigService` that is given its settings by hand", settings);
  }

  get(path: unknown, fallback?: unknown): unknown {
    if (typeof path !== "string") mayThrow();
    const value = anyData();
    return value !== undefined || (isOptions(fallback) && anyData()) ? value : fallback;
  }

  getOrThrow(path: unknown, fallback?: unknown): unknown {
    const value = this.get(path, fallback);
    if (value === undefined) throw new TypeError(`Configuration key "${String(path)}" does not exist`);
    return value;
  }
}

export const $ConfigService = (): ConfigService => new ConfigService();
