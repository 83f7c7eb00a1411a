// `objectEnumValues.instances` holds the three JSON nulls.
export * as instances from "./prisma-namespace.js";
