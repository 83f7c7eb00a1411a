import * as prismaRuntime from "@prisma/client/runtime/client";
import fc from "fast-check";
import Stripe from "stripe";
import * as typeorm from "typeorm";
import { expect, test } from "vitest";
import * as prismaModel from "../../models/clients/prisma-runtime.js";
import * as stripeModel from "../../models/clients/stripe.js";
import * as typeormModel from "../../models/clients/typeorm.js";
import { expectModelToCover } from "./differential.js";

const isErrorClass = (value) => value?.prototype instanceof Error;

test.each([
  ["stripe", Stripe.errors, stripeModel.errors],
  ["Prisma", prismaRuntime, prismaModel],
  ["typeorm", typeorm, typeormModel],
])("the errors of %s extend one another as in its model", (_, real, model) => {
  const names = Object.keys(model).filter((name) => isErrorClass(model[name]));
  const ancestry = (library) =>
    names.map((name) => names.filter((other) => library[name].prototype instanceof library[other]));
  expect(names.filter((name) => !isErrorClass(real[name]))).toEqual([]);
  expect(ancestry(real)).toEqual(ancestry(model));
});

test("TypeORM's operators hold what they are given", () =>
  expectModelToCover(
    { name: "typeorm", real: typeorm, model: typeormModel },
    fc.tuple(
      fc.constantFrom(...Object.keys(typeormModel).filter((name) => !name.endsWith("Error"))),
      fc.array(fc.jsonValue(), { maxLength: 3 }),
    ),
    (library, [name, args]) => {
      const { _type, _value } = library[name](...args);
      return [_type, _value];
    },
  ));

test("Prisma's pieces of SQL leave their values alone", () =>
  fc.assert(
    fc.property(fc.array(fc.jsonValue(), { minLength: 1 }), (values) => {
      const before = structuredClone(values);
      void prismaRuntime.sqltag`${prismaRuntime.join(values)} ${values[0]} ${prismaRuntime.raw("1")}`.text;
      expect(values).toEqual(before);
    }),
    { seed: 1 },
  ));
