import { spawn } from "node:child_process";
import readline from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import { Project, ROOT, tsconfig } from "../build/project.js";

test("tsserver shows the verdict of unsaved text, and an entry's guarantees on hover", async () => {
  const project = Project.bank({ "tsconfig.json": tsconfig({}, { name: "ts-surety/editor" }) });
  const flags = ["--disableAutomaticTypingAcquisition", "--pluginProbeLocations", project.dir];
  const server = spawn(process.execPath, [`${ROOT}/node_modules/typescript/lib/tsserver.js`, ...flags], {
    env: project.env,
  });
  onTestFinished(() => server.kill());
  const messages = [];
  readline.createInterface(server.stdout).on("line", (line) => line.startsWith("{") && messages.push(JSON.parse(line)));
  const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });
  let seq = 0;
  const send = (command, args) =>
    server.stdin.write(`${JSON.stringify({ seq: ++seq, type: "request", command, arguments: args })}\n`);
  const ask = async (command, args) => {
    send(command, args);
    const own = seq;
    await until(() => expect(messages.map(({ request_seq }) => request_seq)).toContain(own));
    return messages.find(({ request_seq }) => request_seq === own).body;
  };
  const [job, fee, main] = ["job", "fee", "main"].map((name) => project.path(`src/${name}.ts`));
  const diagnostics = () => ask("semanticDiagnosticsSync", { file: job });
  const hover = async () => (await ask("quickinfo", { file: main, line: 2, offset: 2 })).documentation;
  const type = (insertString) =>
    send("change", { file: fee, line: 2, offset: 10, endLine: 2, endOffset: 13, insertString });

  for (const file of [job, fee, main]) send("open", { file });
  await until(async () =>
    expect(await hover()).toBe(
      "\n\n**ts-surety: proved**\n\n- Spends at most 500 in total per run (proved)\n\nEffects: bank.pay",
    ),
  );

  type("501");
  // The answer does not wait for the proof. An event then tells the editor to ask again.
  expect(await diagnostics()).toEqual([]);
  await until(async () => expect(await diagnostics()).toHaveLength(1));
  expect(messages.map(({ event }) => event)).toContain("projectsUpdatedInBackground");
  expect(await diagnostics()).toMatchObject([
    {
      code: 990001,
      category: "error",
      start: { line: 6, offset: 3 },
      text: expect.stringMatching(/^payFee can break bank\.maxSpend\(500\)[^]*bank\.pay\(501\)/),
      relatedInformation: [{ message: "the guarantee is stated here", span: { start: { line: 5 } } }],
    },
  ]);
  expect(project.read("src/fee.ts")).toContain("400");

  type("300");
  await until(async () => expect(await diagnostics()).toEqual([]));
});
