// What code on an adopted Prisma client takes from the `Prisma` namespace.
// The errors are for `instanceof`. Pieces of SQL and the JSON nulls can only be handed to the client.
import { pure, unmodelled } from "ts-surety/model";

export { Decimal } from "../decimal.js";

class Thrown extends Error {
  constructor() {
    super();
    unmodelled("making one of Prisma's errors");
  }
}

export class PrismaClientKnownRequestError extends Thrown {}
export class PrismaClientUnknownRequestError extends Thrown {}
export class PrismaClientInitializationError extends Thrown {}
export class PrismaClientValidationError extends Thrown {}

class Sql {}

export function sql(...parts: unknown[]): Sql {
  pure(...parts);
  return new Sql();
}

export { sql as join, sql as raw };
export const empty = new Sql();

class Null {}

export const DbNull = new Null();
export const JsonNull = new Null();
export const AnyNull = new Null();
