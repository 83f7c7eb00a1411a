// What `z.coerce` has.
import { callbacksIn, type Parser } from "./parsing.js";
import { DateParser, Primitive } from "./scalars.js";
import { Schema } from "./schema.js";

const of = (parser: Parser, params: unknown): Schema => new Schema(parser, { callbacks: callbacksIn(params) });

export const string = (params?: unknown): Schema => of(new Primitive("string", true), params);
export const number = (params?: unknown): Schema => of(new Primitive("number", true), params);
export const boolean = (params?: unknown): Schema => of(new Primitive("boolean", true), params);
export const bigint = (params?: unknown): Schema => of(new Primitive("bigint", true), params);
export const date = (params?: unknown): Schema => of(new DateParser(true), params);
