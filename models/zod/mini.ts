// zod/mini shares its settings with the rest of zod 4. Nothing else in it is modelled.
import { standsFor } from "ts-surety/model";

standsFor({ "zod/mini": "^4", "zod/v4-mini": ">=3.25 <5", "zod/v4/mini": ">=3.25 <5" });

export * as core from "./core.js";
export * as z from "./mini.js";
export { config } from "./core.js";
