import { describe, test } from "vitest";
import { expectToRun, fixture, testVerdicts } from "./support.js";

describe.for([
  ["stripe", "stripe"],
  ["octokit", "@octokit/rest"],
])("%s", ([name, library]) => {
  const project = fixture(name, [library], { lib: ["es2023", "dom"] });
  testVerdicts(project);
  test("it runs against a local server", () => expectToRun(project));
});
