import { standsFor } from "ts-surety/model";

standsFor({ zod: "^4", "zod/v4": ">=3.25 <5" });

export * from "./api.js";
export * as z from "./api.js";
export * as default from "./api.js";
