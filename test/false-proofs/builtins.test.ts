import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("no entry is proved where a built-in's model could differ from Node", () => {
  expectCorpusToPass("test/false-proofs", "builtins", "called-methods");
});

test("no entry is proved that calls code which a module slipped into a constant, a built-in or a library", () => {
  expectCorpusToPass("test/false-proofs", "patched");
  expectCorpusToPass("test/false-proofs", "replaced");
  expectCorpusToPass("test/false-proofs", "libraries");
});
