import { test } from "vitest";
import { expectCorpusToPass } from "./corpus.js";

test("every conformance case gets the verdict written above it", () => {
  expectCorpusToPass("test/conformance");
});
