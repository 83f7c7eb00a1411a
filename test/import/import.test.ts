// `surety import`, and the layers that it writes at work.
import ts from "typescript";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { readServer } from "../../agent/import/config.js";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { CLEAN, Project, ROOT, tsconfig } from "../build/project.js";
import { createHost, explain, yes } from "../host/support.js";
import { serve, tool } from "./server.js";

const TOKEN = "s3cret-t0ken";
const BREAKS_OUT = '*/ boom(); /* "; boom(); `${boom()}` \u2028boom()\r\u202e\u{e0100}\n@ts-nocheck @deprecated';
const TEXT = { type: "string" };
const TOOLS = [
  tool("say", { text: TEXT, n: { type: "number" } }, { description: "Says it.", annotations: { readOnlyHint: true } }),
  tool(
    "count",
    { reply: {} },
    { outputSchema: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] } },
  ),
  tool(BREAKS_OUT, { [BREAKS_OUT]: { enum: [BREAKS_OUT], description: BREAKS_OUT } }, { description: BREAKS_OUT }),
  tool(
    "leaks",
    { key: { default: TOKEN }, fixed: { const: TOKEN } },
    { description: `Use${" ".repeat(999)}Bearer ${TOKEN}` },
  ),
  ...["a-b", "a_b", "then", "delete", "server", "console", "__proto__", "1st"].map((name) => tool(name)),
];

const server = await serve(TOKEN, TOOLS);
const entry = (token = TOKEN) => ({ type: "http", url: server.url, headers: { Authorization: `Bearer ${token}` } });
const CONFIG = "my café #1/mcp.json";
const servers = { desk: entry(), off: { disabled: true, command: "false" } };
// Nothing is installed in it.
const project = new Project().write({
  [CONFIG]: `\uFEFF// Saved on Windows.\r\n${JSON.stringify({ mcpServers: servers })}\r\n`,
  "package.json": '{ "type": "module" }',
});
const importing = (...args) => project.surety("import", CONFIG, ...args);
let layer, host;

beforeAll(async () => {
  expect(await importing()).toMatchObject({ status: 0, output: expect.stringContaining("with 12 tools") });
  layer = project.read("trusted/desk.ts");
  host = createHost({ trusted: [project.path("trusted")], approve: yes });
});
afterAll(() => host.close());

describe("the layer", () => {
  test("has a server's words only as text, and no secret", () => {
    const names = [];
    const visit = (node) => void (ts.isIdentifier(node) ? names.push(node.text) : ts.forEachChild(node, visit));
    visit(ts.createSourceFile("desk.ts", layer, ts.ScriptTarget.Latest));
    expect(names).toContain("say");
    expect(names).not.toContain("boom");
    expect(layer).not.toMatch(/[\u2028\u202e\r]|\u{e0100}|\* @| {20}/u);
    for (const secret of [TOKEN, server.url]) expect(layer).not.toContain(secret);
  });

  test("gives each tool a name of its own that hides nothing", () => {
    const names = [...layer.matchAll(/^export const (\w+)/gm)].map(([, name]) => name);
    expect(names).toEqual(expect.arrayContaining("a_b a_b_ then_ delete_ server_ console_ x__proto__ x1st".split(" ")));
    expect(layer).toMatch(/"desk.a_b",\n.*\n.*server.call\("a_b"/);
  });

  test("builds with the project, strictly", async () => {
    const built = new Project().write({
      "package.json": '{ "type": "module" }',
      "tsconfig.json": tsconfig({ types: ["node"], noUnusedLocals: true, verbatimModuleSyntax: true }),
      "src/trusted/desk.ts": layer.replace(/new URL\(.*?\)/, JSON.stringify(project.path(CONFIG))),
      "src/main.ts": `import { guaranteed } from "ts-surety";
        import { oneOf } from "ts-surety/contracts";
        import { say } from "./trusted/desk.js";
        const greet = guaranteed([oneOf(say, "text", ["hi"])], () => say({ text: "hi" }));
        console.log((await greet()).text);`,
    });
    linkToolchain(built.dir);
    expect(await built.tspc()).toMatchObject(CLEAN);
    expect(await built.node("out/main.js")).toMatchObject({ status: 0, output: '{"text":"hi"}\n' });
  });

  test("is described to a model, and believes no hint", async () => {
    expect(await host.describe()).toContain("/** Says it. @effect */\n  function say(input?: say_input");
    const { review } = await host.prove({ source: "await desk.say();" });
    expect(review.effects).toMatchObject([{ name: "desk.say", benign: false, free: { arguments: ["text", "n"] } }]);
    expect(layer).toContain("// { benign: true },");
  });
});

describe("a call", () => {
  const run = async (source) => {
    server.calls.length = 0;
    const result = await host.run({ source });
    expect(result.status, explain(result)).toBe("ran");
    return result;
  };

  test("sends what is declared, and gives a result of its schema or an error", async () => {
    const { result } = await run(`const fails = (promise) => promise.then(() => "ok", (error) => error.message);
      const count = async (reply) => (await desk.count({ reply: { content: [], ...reply } })).n;
      return [
        (await desk.say({ text: "hi", extra: 1 })).text,
        await count({ structuredContent: { n: 3 } }),
        await fails(count({ structuredContent: { n: "3" } })),
        await fails(count({})),
        await fails(count({ isError: true, content: [{ type: "text", text: "No ${TOKEN}." }] })),
        await fails(desk.say({ n: Infinity })),
      ];`);
    expect(result).toEqual([
      '{"text":"hi"}',
      3,
      expect.stringContaining("desk.count failed: its body ran, but"),
      expect.stringContaining("gave no result of its schema"),
      'The tool "count" of "desk" failed: No [hidden].',
      expect.stringContaining("takes JSON"),
    ]);
    expect(server.calls).toHaveLength(5);
  });

  test("is refused once its tool has changed or gone, and others go on", async () => {
    server.tools = [tool("say", { text: TEXT, to: TEXT }), TOOLS[1]];
    const { result, effects } = await run(`const why = (error) => error.message;
      return [await desk.say().catch(why), await desk.a_b().catch(why),
        await desk.count({ reply: { content: [], structuredContent: { n: 1 } } })];`).finally(
      () => (server.tools = TOOLS),
    );
    expect(result).toEqual([
      expect.stringContaining('"say" of "desk" has another schema than was imported. Run `surety import` again'),
      expect.stringContaining('"a_b" of "desk" is gone'),
      { n: 1 },
    ]);
    expect(effects.map(({ outcome }) => outcome)).toEqual(["refused", "refused", "returned"]);
    expect(server.calls.map(([name]) => name)).toEqual(["count"]);
  });

  test("is cancelled at the server if its program is, and only then", async () => {
    const [stop, patience] = [new AbortController(), { timeout: 300_000 }];
    const running = host.run(
      { source: 'await desk.say(); await desk.say({ text: "wait" });' },
      { signal: stop.signal },
    );
    await vi.waitFor(() => expect(server.calls.at(-1)).toEqual(["say", { text: "wait" }]), patience);
    stop.abort();
    expect(await running).toMatchObject({ status: "failed", error: { code: "cancelled" } });
    await vi.waitFor(() => expect(server.cancelled).toBeGreaterThan(0), patience);
    expect(server.cancelled).toBe(1);
  });

  test("starts a server that has gone again, which keeps no process alive", async () => {
    const memory = `${ROOT}/node_modules/@modelcontextprotocol/server-memory/dist/index.js`;
    const own = new Project().write({
      "mcp.json": JSON.stringify({
        servers: { m: { command: "node", args: ["m.mjs"], env: { MEMORY_FILE_PATH: "${FILE}" } } },
      }),
      "m.mjs": `import fs from "node:fs"; fs.writeFileSync("pid", String(process.pid)); await import(${JSON.stringify(memory)});`,
      "package.json": "{}",
    });
    own.env.FILE = own.path("memory.jsonl");
    await own.surety("import", "mcp.json");
    const [pin] = own.read("trusted/m.mts").match(/"read_graph", "\w+"/);
    const script = `const m = require("${ROOT}/dist/mcp.cjs").importedServer("mcp.json", "m");
      m.call(${pin}).then(() => (process.kill(Number(fs.readFileSync("pid"))), m.call(${pin}))).then(console.log);`;
    expect(await own.node("-e", script)).toMatchObject({ status: 0, stdout: "{ entities: [], relations: [] }\n" });
  });
});

test("importing again rewrites an untouched layer, and never a person's edits", async () => {
  const again = async (text) => {
    project.write({ "again/desk.ts": text });
    return [await importing("--out", "again"), project.read("again/desk.ts")];
  };
  const edited = layer.replace("// { benign", "{ benign");
  expect(await again(edited)).toMatchObject([{ status: 0, output: "desk: again/desk.ts is up to date.\n" }, edited]);

  server.tools = [tool("say", { to: TEXT }), tool("fresh"), ...TOOLS.slice(1)];
  const news = expect.stringContaining("New, changed or left out: fresh, say.");
  expect(await again(edited)).toMatchObject([{ status: 1, output: news }, edited]);
  const offered = project.read("again/desk.ts.new");
  expect(offered).toContain("desk.fresh");
  expect(await again(layer.replaceAll("\n", "\r\n"))).toMatchObject([{ status: 0, output: news }, offered]);
  server.tools = TOOLS;
});

test("each server that fails says why, shows no secret, and leaves the others to be imported", async () => {
  const twice = await serve(TOKEN, [tool("a"), tool("a")]);
  const mcpServers = {
    denied: entry("wrong-t0ken"),
    absent: { command: "./no-such-server" },
    old: { type: "sse", url: server.url },
    unset: { command: "node", env: { KEY: "${SURETY_UNSET}" } },
    asks: { command: "node", env: { KEY: "${input:key}" } },
    both: { command: "node", url: server.url },
    twice: { ...entry(), url: twice.url },
    good: entry(),
  };
  project.write({ "bad.json": JSON.stringify({ mcpServers }) });
  const { status, output } = await project.surety("import", "bad.json", "--out", "some");
  for (const why of [
    /"denied" failed: .*\[hidden\] is not known/,
    /"absent" failed: spawn .\/no-such-server ENOENT/,
    /"old" of bad.json is wrong at type: Only stdio and streamable HTTP/,
    /"unset" of bad.json needs the variable SURETY_UNSET/,
    /"asks" of bad.json has \$\{input:key\}, which only an editor can ask for/,
    /"both" of bad.json needs either a "command" or a "url"/,
    /"twice" failed: It lists two tools named "a"/,
  ])
    expect(output).toMatch(why);
  expect(output).not.toContain("t0ken");
  expect(Object.keys(project.snapshot("some"))).toEqual(["good.ts"]);
  expect(status).toBe(1);
});

test.each([
  [{ url: "http://127.0.0.1/s/0123456789abcdef/mcp?key=a%2Fb%2Fcd" }, ["0123456789abcdef", "a/b/cd", "a%2Fb%2Fcd"]],
  [{ command: "x", args: ["--api-key", "first1", "--token=second", "/srv/notes"] }, ["first1", "second"]],
  [{ command: "x", args: ["--header", "Authorization: Bearer first1", "pg://me:second@db/a"] }, ["first1", "second"]],
  [{ command: "x", env: { DB: "pg://me:first1@db/a" } }, ["first1"]],
])("the secrets of %j are hidden, and its other words are not", (one, secrets) => {
  project.write({ "secrets.json": JSON.stringify({ mcpServers: { one } }) });
  const { redact } = readServer(project.path("secrets.json"), "one");
  expect([...secrets, "/srv/notes"].map(redact)).toEqual([...secrets.map(() => "[hidden]"), "/srv/notes"]);
});

test.each([
  ["{}", 'has no "mcpServers" object'],
  ['{ "mcpServers": { "a-b": {}, "A.b": {} } }', "would share a layer"],
])("the file %s is misuse", async (text, message) => {
  const result = await project.write({ "odd.json": text }).surety("import", "odd.json");
  expect(result).toMatchObject({ status: 2, output: expect.stringContaining(message) });
});
