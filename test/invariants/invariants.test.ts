import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("every case that needs an invariant gets the verdict written above it", () => {
  expectCorpusToPass("test/invariants");
});
