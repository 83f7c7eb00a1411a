// What the generator `prisma-client` builds its `Prisma` namespace from.
import { standsFor } from "ts-surety/model";

standsFor({ "@prisma/client/runtime/**": "^6" });

export * from "./prisma-namespace.js";
export { sql as sqltag } from "./prisma-namespace.js";
export * as objectEnumValues from "./prisma-nulls.js";
