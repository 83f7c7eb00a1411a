import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("every case that needs an invariant about tasks or counters gets the verdict written above it", () => {
  expectCorpusToPass("test/invariants", "counters", "shared", "workers", "reservations");
});

test("so does every case that needs one about totals or a collection's elements", () => {
  expectCorpusToPass("test/invariants", "totals", "elements", "lists", "accumulated");
});
