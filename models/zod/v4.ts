import { standsFor } from "ts-surety/model";

// prettier-ignore
standsFor({ zod: "^4", "zod/v4": ">=3.25 <5" }, { harmless: [
  "$Zod*", "Zod*", "$brand", "$input", "$output", "_default", "_function", "INVALID", "TimePrecision", "catch",
  "check", "clone", "codec", "compile", "creditCard", "currencyCode", "decode*", "deepPartial", "describe", "encode*",
  "endsWith", "exactOptional", "file", "float*", "fromJSONSchema", "function", "get*", "globalRegistry", "gt", "gte",
  "hash", "iban", "includes", "input", "int*", "invertCodec", "json", "keyof", "length", "locales", "looseRecord",
  "lowercase", "lt", "lte", "mac", "max*", "meta", "mime", "min*", "multipleOf", "nan", "negative", "non*",
  "normalize", "output", "overwrite", "parseAsync", "positive", "prefault", "promise", "properties", "property",
  "readonly", "refine", "regex", "regexes", "registry", "safe*", "size", "slugify", "startsWith", "stringFormat",
  "success", "superRefine", "symbol", "templateLiteral", "to*", "trim", "uint*", "uppercase", "util", "validate*",
  "xor",
] });

export * from "./api.js";
export * as z from "./api.js";
export * as default from "./api.js";
