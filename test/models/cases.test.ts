import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("every use of a modelled library gets the verdict written above it", () => {
  expectCorpusToPass("test/models");
});
