import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("settings and context get the verdicts written in their cases", () => expectCorpusToPass("test/settings"));
