// From an mcpServers file to a program that has run, with the reference servers and the SDK's client.
import { beforeAll, expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { Project, ROOT } from "../build/project.js";

const project = Project.example("mcp");
link(`${ROOT}/node_modules/@modelcontextprotocol`, project.path("node_modules/@modelcontextprotocol"));
project.env.PWD = project.dir;
for (const made of ["trusted", "memory.jsonl", "files/digest.md"]) project.remove(made);

beforeAll(async () => {
  const { status, stdout } = await project.surety("import", "mcp.json");
  expect(stdout).toMatch(/^files: wrote trusted\/files.ts, with \d+ tools.*\nmemory: wrote trusted\/memory.ts/);
  expect(status).toBe(0);
});

test("a program that strays outside its folder is refuted", async () => {
  const { status, stdout } = await project.node("client.js", "programs/stray.js");
  expect(stdout).toContain('main can break contracts.under(files.read_text_file, "path", ["notes"])');
  expect(stdout).toContain('files.read_text_file({ path: "notes/../private/diary.txt" })\nNot proved (refuted).');
  expect(status).toBe(1);
});

test("one that keeps to it is proved, approved by the rule, and run on both servers", async () => {
  const { status, stdout } = await project.node("client.js", "programs/digest.js");
  expect(stdout).toContain('Approved by the rule "digest".\nResult: ["garden.txt", "travel.txt"]');
  expect(project.read("files/digest.md")).toBe(
    "- Plant the tulips before the frost.\n- Renew the passport by March.\n",
  );
  expect(project.read("memory.jsonl")).toContain('"observations":["Renew the passport by March."]');
  expect(status).toBe(0);
});
