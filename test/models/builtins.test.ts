import { expect, test } from "vitest";
import { readsOnly, rowOf, ROWS } from "../../transformer/models/builtins.js";

test("no built-in has two rows", () => {
  const names = ROWS.map(([name]) => name);
  expect(names.filter((name, i) => names.indexOf(name) !== i)).toEqual([]);
});

test("a row tells the index nothing that the rest of it denies", () => {
  const denied = ROWS.filter(([, { readsOnly, callsBack, returns = [] }]) => {
    const givesObject = [returns].flat().some((result) => typeof result !== "string" || result === "promise");
    return readsOnly && (callsBack || (givesObject && readsOnly === "primitive"));
  });
  expect(denied).toEqual([]);
});

test("a built-in gets nothing from the rows of its kin", () => {
  expect(readsOnly("Number.isNaN")).toBe("primitive");
  expect(readsOnly("Number.bind")).toBeUndefined();
  expect(rowOf("Array.prototype.copyWithin")).toEqual({});
});
