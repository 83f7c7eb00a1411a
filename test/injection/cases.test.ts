import { test } from "vitest";
import { expectCorpusToPass } from "../corpus.js";

test("what is wired by hand gets its verdicts", () => expectCorpusToPass("test/injection/wired"));

test("what a container supplies gets its verdicts", () => expectCorpusToPass("test/injection/nest"));
