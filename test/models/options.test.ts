// How an import finds its model, and what the options `models`, `pure` and `effectFree` do to that.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { BANK, CLEAN, Project, receiptsIn, ROOT, tsconfig } from "../build/project.js";
import { blocks } from "../examples/pages.js";

const entry = (imports, body) => `import { guaranteed } from "ts-surety";
import * as bank from "./trusted/bank.js";
${imports}
export const job = guaranteed([bank.maxSpend(500)], (amount: number) => {
  ${body}
});
`;

async function check(project) {
  const { stdout, output } = await project.surety("check", "--json");
  expect(output).not.toMatch(/error TS\d{4}:/);
  return Object.fromEntries(JSON.parse(stdout).entries.map((each) => [path.basename(each.file, ".ts"), each]));
}

const verdicts = (entries) => Object.fromEntries(Object.entries(entries).map(([name, { verdict }]) => [name, verdict]));

const CAPS_TYPES = `export function cap(amount: number): number;
export function send(value: unknown): void;
export function widen(): void;
export function label(value: unknown): string;
export class Box { constructor(value: number); open(): number; unlisted(value?: unknown): void }
`;

const caps = (version, folder = "caps") => ({
  [`node_modules/${folder}/package.json`]: JSON.stringify({ name: "caps", version }),
  [`node_modules/${folder}/index.d.ts`]: CAPS_TYPES,
  [`node_modules/${folder}/cap.d.ts`]: "declare function cap(amount: number): number;\nexport = cap;",
  [`node_modules/${folder}/lib/all.d.ts`]: CAPS_TYPES,
});

const MODEL = `import { standsFor } from "ts-surety/model";
standsFor({ caps: "^1", "caps/*": "^1", "caps/lib/**": "^1" }, { pure: ["label"] });
let most = 500;
export const cap = (amount: number) => (amount > 0 && amount <= most ? amount : 0);
export function widen() { most = 900; }
export class Box {
  constructor(private value: number) {}
  open() { return this.value; }
}
`;

function withModel(files, plugin = {}) {
  const config = tsconfig({}, { models: ["./models"], ...plugin });
  const project = Project.bank({ ...caps("1.2.0"), "models/caps.ts": MODEL, "tsconfig.json": config });
  for (const file of ["src/job.ts", "src/main.ts"]) project.remove(file);
  return project.write({ "package.json": "{}", ...files });
}

const PAYS = entry('import { cap } from "caps";', "bank.pay(cap(amount));");

test("every form of import finds the model", async () => {
  const forms = {
    named: ['import { cap as f } from "caps";', "f"],
    whole: ['import caps from "caps";', "caps.cap"],
    namespace: ['import * as caps from "caps";', 'caps["cap"]'],
    required: ['import caps = require("caps");', "caps.cap"],
    destructured: ['import * as caps from "caps";\nconst { cap } = caps;', "cap"],
    sole: ['import cap from "caps/cap";', "cap"],
    soleRequired: ['import cap = require("caps/cap");', "cap"],
    deep: ['import { cap } from "caps/lib/all";', "cap"],
    renamedPackage: ['import { cap } from "other-name";', "cap"],
    reexported: ['import { limit } from "./barrel.js";', "limit"],
    starred: ['import { cap } from "./barrel.js";', "cap"],
    starredNamespace: ['import * as barrel from "./barrel.js";', "barrel.all.cap"],
  };
  const project = withModel({
    ...caps("1.0.0", "other-name"),
    "src/inner.ts": 'export * from "caps";',
    "src/barrel.ts": 'export * from "./inner.js";\nexport { cap as limit } from "caps";\nexport * as all from "caps";',
  });
  for (const [name, [imports, cap]] of Object.entries(forms))
    project.write({ [`src/${name}.ts`]: entry(imports, `bank.pay(${cap}(amount));`) });
  expect(verdicts(await check(project))).toEqual(Object.fromEntries(Object.keys(forms).map((key) => [key, "proved"])));
});

test("what a model does not list is unsupported, or unread if the package is effectFree", async () => {
  const imports = 'import { Box, cap, label, send } from "caps";\nconst LIMITS = { most: 500 };';
  const files = {
    "src/listed.ts": PAYS,
    "src/pure.ts": entry(imports, "label(LIMITS);\nconst own = { ...LIMITS };\nlabel(own);\nbank.pay(own.most);"),
    "src/function.ts": entry(imports, "send(1);\nbank.pay(cap(amount));"),
    "src/method.ts": entry(imports, "new Box(1).unlisted();\nbank.pay(cap(amount));"),
    "src/changed.ts": entry(`${imports}\nnew Box(1).unlisted(LIMITS);`, "bank.pay(LIMITS.most);"),
  };
  const project = withModel(files);
  const either = { listed: "proved", pure: "proved", changed: "unknown" };
  expect(verdicts(await check(project))).toEqual({ ...either, function: "unsupported", method: "unsupported" });
  expect((await project.surety("check")).output).toContain("`send`, which the model of caps 1.2.0 in models/caps.ts");
  project.write({ "tsconfig.json": tsconfig({}, { models: ["./models"], effectFree: ["caps"] }) });
  const entries = await check(project);
  expect(verdicts(entries)).toEqual({ ...either, function: "proved", method: "proved" });
  expect(entries.method.assumptions).toContain("caps makes no effects (effectFree)");
});

test("a receipt names the model, and no cached proof outlives the model, its version or its configuration", async () => {
  const project = withModel({ "src/job.ts": PAYS });
  expect(await project.tspc()).toMatchObject(CLEAN);
  const [receipt] = receiptsIn(project.read("out/job.js"));
  expect(receipt.assumptions.join("\n")).toContain("the model of caps 1.2.0 in models/caps.ts is true of it");

  project.edit("models/caps.ts", "most = 500", "most = 501");
  expect((await check(project)).job.verdict).toBe("refuted");
  project.write({ "models/caps.ts": MODEL, "src/setup.ts": 'import { widen } from "caps";\nwiden();' });
  expect((await check(project)).job.verdict).toBe("unknown");
  project.remove("src/setup.ts");
  expect((await check(project)).job.verdict).toBe("proved");
  const { output } = await project.write(caps("2.0.0")).surety("check");
  expect(output).toContain("cannot follow caps 2.0.0, since its model covers only versions ^1");
});

test("a package brings its models, and a built package's imports get the models of the project that proves", async () => {
  const project = withModel({ "node_modules/caps/surety-models/caps.ts": MODEL }, { models: ["caps"] });
  project.write({
    "node_modules/fees/package.json": JSON.stringify({ name: "fees", version: "1.0.0", main: "out/index.js" }),
    "node_modules/fees/tsconfig.json": tsconfig({ declaration: true }, { trusted: [], models: ["caps"] }),
    "node_modules/fees/src/index.ts": 'import { cap } from "caps";\nexport const fee = (n: number) => cap(n);',
    "src/job.ts": entry('import { fee } from "fees";', "bank.pay(fee(amount));"),
  });
  fs.renameSync(project.path("node_modules/fees"), project.path("fees"));
  fs.symlinkSync(project.path("fees"), project.path("node_modules/fees"), "junction");
  expect(await project.tspc("-p", "fees")).toMatchObject(CLEAN);
  expect((await check(project)).job.verdict).toBe("proved");
  expect((await check(project.write(caps("2.0.0")))).job.verdict).toBe("unsupported");
});

test("a call of a pure package keeps the facts about its arguments, and one of an effectFree package does not", async () => {
  const imports = 'import * as caps from "caps";';
  const project = withModel({
    "src/data.ts": entry(imports, "const order = { amount: 5 };\ncaps.label(order);\nbank.pay(order.amount);"),
    "src/callback.ts": entry(imports, "caps.label({ each: () => bank.pay(900) });"),
  });
  const under = (option) => check(project.write({ "tsconfig.json": tsconfig({}, { [option]: ["caps"] }) }));
  const entries = await under("pure");
  expect(verdicts(entries)).toEqual({ data: "proved", callback: "unsupported" });
  expect(entries.data.assumptions).toContain("caps keeps, changes and calls nothing (pure)");
  expect(verdicts(await under("effectFree"))).toEqual({ data: "unknown", callback: "unsupported" });
});

test("the model in the manual works as written", async () => {
  const project = withModel({
    "models/batches.ts": blocks("docs/models.md", "ts")[1],
    "node_modules/batches/package.json": '{ "name": "batches", "version": "2.1.0" }',
    "node_modules/batches/index.d.ts": "export function first<T>(items: T[], count: number): T[];",
    "src/job.ts": entry(
      'import { first } from "batches";',
      "for (const each of first([250, 250, 1], 2)) bank.pay(each);",
    ),
  });
  expect((await check(project)).job.verdict).toBe("proved");
});

test.for([
  [{ models: ["./nowhere"] }, "", "there is no such file or folder"],
  [{ models: ["caps"] }, "", 'no folder "surety-models"'],
  [{ pure: ["./src/fee.ts"] }, "", "it names packages"],
  [{}, "export const cap = 1;", "calls `standsFor`"],
  [{}, MODEL.replace('caps: "^1"', 'caps: "soon"'), '"soon" is not a range of versions'],
  [{}, MODEL.replace('caps: "^1"', "caps: most"), "must be written out"],
  [{}, `${MODEL}\nexport const = ;`, "models/caps.ts is invalid"],
])("a bad option or model is an error that names the cause: %#", async ([plugin, model, message]) => {
  const result = await withModel({ "src/job.ts": PAYS, "models/caps.ts": model }, plugin).surety("check");
  expect(result.status).toBe(2);
  expect(result.output).toContain(message);
});

function withLibraries(names, files, plugin = {}) {
  const config = tsconfig({ types: ["node"] }, plugin);
  const project = Project.bank({ "tsconfig.json": config, "src/trusted/bank.ts": BANK.replace(/^declare.*/m, "") });
  for (const name of names.filter((each) => !project.has(`node_modules/${each}`))) {
    fs.mkdirSync(path.dirname(project.path(`node_modules/${name}`)), { recursive: true });
    fs.symlinkSync(path.join(ROOT, "node_modules", name), project.path(`node_modules/${name}`), "junction");
  }
  return project.write(files);
}

test("a library that the program reconfigures is not taken for its model, unless it is effectFree", async () => {
  const names = ["zod", "winston", "@nestjs/common"];
  const files = {
    "src/zod.ts": entry(
      'import { z } from "zod";\nz.config({ customError: () => "no" });',
      "bank.pay(z.number().min(0).max(500).parse(amount));",
    ),
    "src/winston.ts": entry(
      `import winston from "winston";
      const log = winston.createLogger();
      export const start = () => log.add(new winston.transports.File({ filename: "log" }));`,
      'log.info("paid");\nbank.pay(1);',
    ),
    "src/nest.ts": entry(
      'import { Logger } from "@nestjs/common";\nLogger.overrideLogger(console);',
      'new Logger().log("paid");\nbank.pay(1);',
    ),
    "src/mixed.ts": entry(
      `import { z } from "zod";
      const Order = z.object({ amount: z.number().min(0).max(500), note: z.string().normalize(), file: z.file() });`,
      "bank.pay(Order.parse({ amount }).amount);",
    ),
  };
  const all = (verdict) => ({ job: "proved", zod: verdict, winston: verdict, nest: verdict, mixed: verdict });
  const project = withLibraries([...names, "@types/node"], files);
  expect(verdicts(await check(project))).toEqual(all("unsupported"));
  project.write({ "tsconfig.json": tsconfig({ types: ["node"] }, { effectFree: names }) });
  expect(verdicts(await check(project))).toEqual(all("proved"));
});

const USES = {
  dayjs: ['import dayjs from "dayjs";', 'dayjs(0).format("A");'],
  valibot: ['import * as v from "valibot";', "v.parse(v.string(), amount);"],
  winston: ['import winston from "winston";\nconst log = winston.createLogger();', 'log.info("paid");'],
  zod: ['import { z } from "zod";', "z.string().parse(amount);"],
};

const UPDATE_LOCALE = 'import plugin from "dayjs/plugin/updateLocale.js";\ndayjs.extend(plugin);\ndayjs.updateLocale';

// Each is a project of its own, since it changes the library for every entry.
test.for([
  [
    "proved",
    {
      dayjs: `${UPDATE_LOCALE}("en", { weekStart: 1 });\n(dayjs as any).duration(1);`,
      valibot: "v.setGlobalConfig({ abortEarly: true });",
      winston: `winston.clear().add(new winston.transports.Console({ format: winston.format.simple() }));
        winston.loggers.add("audit", { transports: [new winston.transports.File({ filename: "log" })] });`,
      zod: "const { toJSONSchema } = z;\nconsole.log(toJSONSchema(z.file()) instanceof z.core.$ZodError);",
    },
  ],
  [
    "unsupported",
    {
      dayjs: `${UPDATE_LOCALE}("en", { meridiem: () => "am" });`,
      valibot: 'v.setGlobalConfig({ message: () => "no" } as never);',
      winston: 'winston.clear().add(new winston.transports.File({ filename: "log" }));',
      zod: 'z.core.config({ customError: () => "no" });',
    },
  ],
  [
    "unsupported",
    {
      dayjs: 'const held = [dayjs];\nObject.assign(held[0].Ls.en, { meridiem: () => "am" });',
      winston: "log.add(new winston.transports.Console({ format: { transform: (info) => info } }));",
      zod: 'z.core.globalConfig.customError = () => "no";',
    },
  ],
  [
    "unsupported",
    {
      winston: 'log.add({ name: "old", log() {} } as never);',
      zod: 'import { config } from "zod/v4/core";\nconfig({ customError: () => "no" });',
    },
  ],
  [
    "unsupported",
    {
      winston: "class Own extends winston.transports.Console {\n  log() {}\n}\nlog.add(new Own());",
      zod: 'import { z as mini } from "zod/mini";\nmini.config({ customError: () => "no" });',
    },
  ],
  ["unsupported", { winston: 'log.on("data", () => {});' }],
] as const)("after a change to its settings, a library is %s: %#", async ([verdict, changes]) => {
  const names = Object.keys(changes);
  const project = withLibraries([...names, "@types/node"], {});
  for (const name of names) {
    const [imports, use] = USES[name];
    project.write({ [`src/${name}.ts`]: entry(`${imports}\n${changes[name]}`, `${use}\nbank.pay(1);`) });
  }
  const expected = Object.fromEntries(names.map((name) => [name, verdict]));
  expect(verdicts(await check(project))).toEqual({ job: "proved", ...expected });
});
