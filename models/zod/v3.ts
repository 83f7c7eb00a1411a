import { standsFor } from "ts-surety/model";

standsFor({ zod: "^3.22", "zod/v3": ">=3.25 <5" });

export * from "./api.js";
export * as z from "./api.js";
export * as default from "./api.js";
