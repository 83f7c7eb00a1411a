// The core shares its settings with the rest of zod 4. Nothing else in it is modelled.
import { keep, standsFor } from "ts-surety/model";

standsFor(
  { "zod/v4/core": ">=3.25 <5" },
  {
    harmless: [
      "$*",
      "_*",
      "flattenError",
      "formatError",
      "globalRegistry",
      "locales",
      "NEVER",
      "parse*",
      "prettifyError",
      "regexes",
      "registry",
      "safe*",
      "to*",
      "treeifyError",
      "util",
      "version",
    ],
  },
);

export const config = (settings: unknown): unknown => keep(settings);
