import { standsFor } from "ts-surety/model";

standsFor({ "@nestjs/common": ">=7 <12", "@nestjs/common/**": ">=7 <12" });

export * from "./exceptions.js";
export * from "./http-status.js";
export * from "./logger.js";
