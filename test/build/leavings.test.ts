// What one build leaves behind must never make a later one pass, or attest, code that it did not prove.
import { expect, test } from "vitest";
import { killedBuild } from "./kill.js";
import { CLEAN, codes, fee, Project, tsconfig } from "./project.js";

test("a refuted entry fails each kind of build after any other", async () => {
  const project = Project.bank({ "src/fee.ts": fee(501) });
  for (const flags of [["--incremental"], ["-b"], ["-b", "--noCheck"], ["--incremental", "--noEmit"]]) {
    const build = await project.tspc(...flags);
    expect([codes(build), build.status === 0], flags.join(" ")).toEqual([["error 990001"], false]);
  }
});

test("a missing transformProgram fails every build, not only the first", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({ incremental: true }, { transformProgram: undefined }) });
  expect(codes(await project.tspc("-b"))).toEqual(["error 990022"]);
  expect(codes(await project.tspc("-b"))).toEqual(["error 990022"]);
  expect(codes(await project.surety("build", "--noEmit"))).toEqual(["error 990022"]);
});

test("the next build replaces whatever a killed build, or anything else, left in the output", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({ composite: true }) });
  expect(await project.tspc()).toMatchObject(CLEAN);
  const cold = project.snapshot("out");
  const expectRepair = async (build) => {
    expect(project.snapshot("out")).not.toEqual(cold);
    expect(await build()).toMatchObject(CLEAN);
    expect(project.snapshot("out")).toEqual(cold);
  };

  expect(await killedBuild(project.write({ "src/fee.ts": fee(501) }), 4)).toBe(true);
  expect(project.read("out/fee.js")).toContain("501");
  project.write({ "src/fee.ts": fee(400) });
  await expectRepair(() => project.tspc("-b"));

  project.edit("out/fee.js", "400", "501").edit("out/fee.d.ts", "number", "400");
  await expectRepair(() => project.tspc());
  project.remove("out/surety.intoto.json");
  await expectRepair(() => project.surety("build", "-b"));
});

test("a file that is made again goes through the host's own transformers", async () => {
  const project = Project.bank({
    "tsconfig.json": tsconfig({ incremental: true }),
    "build.cjs": `const ts = require("ts-patch/compiler");
      const { options, fileNames } = ts.getParsedCommandLineOfConfigFile(__dirname + "/tsconfig.json", {}, ts.sys);
      const note = () => (file) => (ts.addSyntheticLeadingComment(file.statements.at(-1), 3, "noted"), file);
      const program = ts.createIncrementalProgram({ rootNames: fileNames, options });
      program.emit(undefined, undefined, undefined, undefined, { after: [note] });`,
  });
  expect(await project.node("build.cjs")).toMatchObject(CLEAN);
  const cold = project.snapshot("out");
  expect(cold["main.js"]).toContain("noted");
  expect(await project.write({ "out/main.js": "" }).node("build.cjs")).toMatchObject(CLEAN);
  expect(project.snapshot("out")).toEqual(cold);
});
