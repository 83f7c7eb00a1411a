import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("every case of JavaScript's semantics gets the verdict written above it", () => {
  expectCorpusToPass("test/language");
});
