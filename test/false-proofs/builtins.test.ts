import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("no entry is proved where a built-in's model could differ from Node", () => {
  expectCorpusToPass("test/false-proofs", "builtins");
});
