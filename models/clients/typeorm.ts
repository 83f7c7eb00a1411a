// What code on an adopted TypeORM repository still imports: the operators of a filter, and the classes of its errors.
import { standsFor, unmodelled } from "ts-surety/model";

standsFor({ typeorm: "^0.3" });

class FindOperator {
  constructor(
    readonly _type: string,
    readonly _value: unknown,
  ) {}
}

export const And = (...operators: unknown[]): FindOperator => new FindOperator("and", operators);
export const Or = (...operators: unknown[]): FindOperator => new FindOperator("or", operators);
export const Between = (from: unknown, to: unknown): FindOperator => new FindOperator("between", [from, to]);
export const IsNull = (): FindOperator => new FindOperator("isNull", undefined);
export const Not = (value: unknown): FindOperator => new FindOperator("not", value);
export const In = (value: unknown): FindOperator => new FindOperator("in", value);
export const Any = (value: unknown): FindOperator => new FindOperator("any", value);
export const Equal = (value: unknown): FindOperator => new FindOperator("equal", value);
export const Like = (value: unknown): FindOperator => new FindOperator("like", value);
export const ILike = (value: unknown): FindOperator => new FindOperator("ilike", value);
export const LessThan = (value: unknown): FindOperator => new FindOperator("lessThan", value);
export const LessThanOrEqual = (value: unknown): FindOperator => new FindOperator("lessThanOrEqual", value);
export const MoreThan = (value: unknown): FindOperator => new FindOperator("moreThan", value);
export const MoreThanOrEqual = (value: unknown): FindOperator => new FindOperator("moreThanOrEqual", value);
export const ArrayContains = (value: unknown): FindOperator => new FindOperator("arrayContains", value);
export const ArrayContainedBy = (value: unknown): FindOperator => new FindOperator("arrayContainedBy", value);
export const ArrayOverlap = (value: unknown): FindOperator => new FindOperator("arrayOverlap", value);

export class TypeORMError extends Error {
  constructor() {
    super();
    unmodelled("making one of TypeORM's errors");
  }
}

export class QueryFailedError extends TypeORMError {}
export class EntityNotFoundError extends TypeORMError {}
