// Nest's real container, and its testing module.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLEAN, Project, ROOT, tsconfig } from "../build/project.js";
import { blocks, read } from "../examples/pages.js";

const APP = `import { Injectable, Module } from "@nestjs/common";
import { guarantee } from "ts-surety";
import * as bank from "./trusted/bank.js";

@Injectable()
export class Payments {
  pay(amount: number) { bank.pay(amount); }
}

@Injectable()
export class Tips {
  constructor(private readonly payments: Payments) {}
  @guarantee(bank.maxSpend(5))
  tip() { this.payments.pay(5); }
}

@Module({ providers: [Payments, Tips] })
export class App {}
`;

const TRIES = `import { Test } from "@nestjs/testing";
import { fake } from "ts-surety/testing";
import { App, Payments, Tips } from "./out/app.js";
const mock = () => ({ pay: (amount) => console.log("mock", amount) });
for (const payments of [undefined, mock(), fake(mock())]) {
  const builder = Test.createTestingModule({ imports: [App] });
  const module = await (payments ? builder.overrideProvider(Payments).useValue(payments) : builder).compile();
  try { module.get(Tips).tip(); } catch ({ code }) { console.log(code); }
}`;

const IMPORTS = `import { ForbiddenException, Injectable } from "@nestjs/common";
import Stripe from "stripe";
import { guarantee } from "ts-surety";
import { refundsAtMost } from "./trusted/stripe.js";\n`;

function nestProject(files) {
  const options = { experimentalDecorators: true, emitDecoratorMetadata: true };
  const project = Project.bank({ "tsconfig.json": tsconfig(options), ...files });
  for (const name of ["@nestjs", "stripe"])
    fs.symlinkSync(path.join(ROOT, "node_modules", name), project.path(`node_modules/${name}`));
  return project;
}

test("the container's own wiring passes the door, and a mock only as a fake", async () => {
  const project = nestProject({ "src/app.ts": APP, "try.mjs": TRIES });
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect((await project.node("try.mjs")).output).toBe("paid 5\nargument\nmock 5\n");
});

test("the service of the manual is refuted, then proved; a client that it makes for itself is not the adopted one", async () => {
  const page = read("docs/existing-service.md");
  const [layer, service] = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  const mended = service.replace("amount !== undefined && amount > 50_000", /`(!\(amount.*?)`/.exec(page)[1]);
  const own = mended.replace(/constructor.*/, 'private readonly stripe = new Stripe("");');
  const project = nestProject({
    "src/trusted/stripe.ts": `declare const process: { env: Record<string, string> };\n${layer}`,
    "src/a.ts": IMPORTS + service,
    "src/b.ts": IMPORTS + mended,
    "src/c.ts": IMPORTS + own,
  });
  const { entries } = JSON.parse((await project.surety("check", "--json")).stdout);
  const services = entries.filter(({ name }) => name === "RefundsService.create");
  expect(services.map(({ verdict }) => verdict)).toEqual(["refuted", "proved", "unsupported"]);
});

test("the README's service fails as the README shows", async () => {
  const [, layer, service] = blocks("README.md", "ts")[0].split(/^\/\/ src.*\n/m);
  const project = nestProject({
    "src/trusted/stripe.ts": `import Stripe from "stripe";
      import { adopt, calls, contract } from "ts-surety";
      declare const key: string;\n${layer}`,
    "src/refunds.service.ts": IMPORTS + service,
  });
  expect((await project.tspc()).output).toContain(blocks("README.md", "")[0]);
});
