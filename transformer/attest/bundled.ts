// The names of the layers that come with ts-surety. A policy may use them whether or not a build imports the layer.
import * as contracts from "../../runtime/layers/contracts.js";
import * as db from "../../runtime/layers/db.js";
import * as email from "../../runtime/layers/email.js";
import * as env from "../../runtime/layers/env.js";
import * as fs from "../../runtime/layers/fs.js";
import * as http from "../../runtime/layers/http.js";
import * as process from "../../runtime/layers/process.js";
import { registry } from "../../runtime/registry.js";

type Names = (readonly [documented: string, registered: string])[];

export interface BundledLayer {
  prefix: string;
  /** Each goes by its registered name, and by the one under which it is exported. */
  effect: Names;
  contract: Names;
}

/** A function that makes the calls of an effect stands for it. */
const EXPORTS = { contracts, db, email, env, fs, http: { ...http, fetch: http.request }, process };

export function bundledLayers(): BundledLayer[] {
  const keyOf = new Map<unknown, string>([...registry.declared].map(([key, value]) => [value, key]));
  return Object.entries(EXPORTS).map(([layer, exports]) => {
    const names = (nameOf: (value: object) => string | undefined): Names =>
      Object.entries(exports).flatMap(([exported, value]) => {
        const name = nameOf(value);
        return name ? [name, `${layer}.${exported}`].map((each) => [each, name] as const) : [];
      });
    return {
      prefix: `${layer}.`,
      effect: names((value) => (value as { effectName?: string }).effectName),
      contract: names((value) => keyOf.get(value)?.split(/^contract /)[1]),
    };
  });
}
