// The client that the generator `prisma-client-js` puts behind the package.
import { standsFor } from "ts-surety/model";

standsFor({ "@prisma/client": ">=4 <7" });

export * as Prisma from "./prisma-namespace.js";
