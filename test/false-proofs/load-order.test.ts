import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("no entry is proved from a constant that is read before it is set", () => {
  expectCorpusToPass("test/false-proofs", "load-order");
});
