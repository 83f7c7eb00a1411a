import { beforeAll, describe, expect, test } from "vitest";
import { CLEAN, codes, Project, ROOT } from "../build/project.js";

test.each([
  ["email", 'alertTeam can break email.onlyDomain("example.com")'],
  ["home", 'home.setThermostat("dining room", NaN)'],
])("the failing program of %s is refuted", async (name, message) => {
  const build = await Project.example(name).tspc("-p", "tsconfig.failing.json");
  expect(build.output).toContain(message);
  expect(new Set(codes(build))).toEqual(new Set(["error 990001"]));
});

test("email is proved and runs", async () => {
  const project = Project.example("email");
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect(await project.node("out/src/main.js")).toMatchObject({
    status: 0,
    output: "to storage@example.com: Disk 90% full\nto oncall@example.com: URGENT: Disk 90% full\n",
  });
});

test("inbox mails its digest, and is rejected with the path once a message can choose the reader", async () => {
  const project = Project.example("inbox");
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect((await project.node("out/src/main.js")).output).toMatch(
    /^to owner@example.com:\n- billing@.*\n- stranger@.*\n$/,
  );

  const build = await project.tspc("-p", "tsconfig.failing.json");
  expect(codes(build)).toEqual(["error 990002"]);
  expect(build.output.match(/(?<=digest\.ts:)\d+(?= {2})/g)).toEqual(["8", "9", "10", "10", "11"]);
});

test("the demo shows bank refuted, then proved and running, then a bare call refused", async () => {
  const { status, output } = await new Project().node(`${ROOT}/scripts/demo.mjs`);
  expect(output).toMatch(
    /error TS990001[^]*1 entry: 1 proved[^]*paid 120 to water\npaid 310 to power\nspent 430 of 500\n[^]*refused \(no-receipt\)/,
  );
  expect(codes({ output })).toEqual(["error 990001"]);
  expect(output).not.toContain("to stranger");
  expect(status).toBe(0);
});

describe("home, against its bridge", () => {
  const project = Project.example("home");
  const UNTOUCHED = "writes: 0, dining room: 62, front door: locked\n";
  beforeAll(async () => expect(await project.tspc()).toMatchObject(CLEAN));

  test("the right spelling changes the setpoint", async () => {
    const output = "writes: 1, dining room: 68, front door: locked\n";
    expect(await project.node("out/src/main.js")).toMatchObject({ status: 0, output });
  });

  test.each([
    ["miscasedZone", 'no zone "Dining Room"; did you mean "dining room"? Known: bedroom, dining room, living room'],
    ["miscasedDoor", 'no door "Front"; did you mean "front"? Known: back, front'],
  ])("%s is stopped before the bridge receives a write", async (job, message) => {
    const { status, output } = await project.node("out/src/main.js", job);
    expect(output).toContain("refused (unknown-identifier)");
    expect(output).toContain(message);
    expect(output).toContain(UNTOUCHED);
    expect(status).toBe(1);
  });

  test("the client alone would have ignored the miss", async () => {
    const script = `const bridge = await (await import("./out/src/bridge.js")).startBridge();
      const client = await import("./out/src/trusted/client.js");
      client.connect(bridge.url);
      await client.set("zones", "Dining Room", 68);
      console.log(bridge.zones.get("dining room"));
      bridge.close();`;
    expect(await project.node("--input-type=module", "-e", script)).toMatchObject({ status: 0, output: "62\n" });
  });
});
