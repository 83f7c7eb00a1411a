import { standsFor } from "ts-surety/model";

// prettier-ignore
standsFor({ zod: "^3.22", "zod/v3": ">=3.25 <5" }, { harmless: [
  "Zod*", "BRAND", "DIRTY", "EMPTY_PATH", "INVALID", "OK", "ParseStatus", "Schema", "addIssueToContext", "catch",
  "datetimeRegex", "defaultErrorMap", "effect", "function", "get*", "is*", "late", "makeIssue", "nan", "objectUtil",
  "oboolean", "onumber", "ostring", "pipeline", "promise", "quotelessJson", "symbol", "transformer", "util",
] });

export * from "./api.js";
export * as z from "./api.js";
export * as default from "./api.js";
