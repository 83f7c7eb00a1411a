import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("every case that needs an invariant about totals or tasks gets the verdict written above it", () => {
  expectCorpusToPass("test/invariants", "shared", "totals", "workers");
});

test("so does every case that needs one about a collection's elements", { tags: ["long"] }, () => {
  expectCorpusToPass("test/invariants", "elements");
});
