// What a build emits for the door, and what the door then lets in.
import { describe, expect, test } from "vitest";
import { CLEAN, Project, receiptsIn, ROOT, tsconfig } from "../build/project.js";

const PARTS = `import * as bank from "./trusted/bank.js";

export class Till {
  #pay = bank.pay;
  protected extra = [1];
  constructor(readonly clock: () => number) {}
  take(amount: number) {
    if (this.clock() > 0) this.#pay(amount + this.extra.length);
  }
  unused() {}
}
export function tick() {
  return 1;
}
export const makeTipper = (pay: (amount: number) => void) => ({
  tip() {
    pay(1);
  },
});
export const counter = { count: 0, next: (): number => ++counter.count };
`;

const SHOP = `import { guarantee, guaranteed } from "ts-surety";
import { counter, makeTipper, tick, Till } from "./parts.js";
import * as bank from "./trusted/bank.js";

export class Shop {
  price = 9;
  constructor(public till: Till) {}
  @guarantee(bank.maxSpend(10))
  sell() {
    this.till.take(this.price);
  }
}
export const makeShop = () => new Shop(new Till(tick));

export function makeTip(deps: { tip(): void }) {
  return guaranteed([bank.maxSpend(1)], () => {
    counter.next();
    deps.tip();
  });
}
export const tip = makeTip(makeTipper(bank.pay));
`;

const TRIES = `
const attempt = (run) => { try { run(); } catch (error) { console.log(error.code, error.message.replace(/^.*injected: |\\. Inject.*/g, "")); } };
const { Shop, makeShop, makeTip, tip, Till, tick, makeTipper, counter, bank, fake } = all;
const changed = (change) => { const shop = makeShop(); change(shop); attempt(() => shop.sell()); };
changed(() => {});
changed((shop) => (shop.till.unused = () => {}));
changed((shop) => (shop.till = { take() {} }));
changed((shop) => (shop.till.take = () => {}));
changed((shop) => (shop.till = new Proxy(shop.till, {})));
changed((shop) => (shop.till = new (class extends Till {})(tick)));
changed((shop) => (shop.till = new (class extends Till { extra = [1, 2]; })(tick)));
changed((shop) => (shop.till = new Till(() => 1)));
changed((shop) => (shop.price = 1000));
changed((shop) => Object.defineProperty(shop, "till", { get: () => new Till(tick) }));
changed((shop) => (shop.till = fake({ take: () => console.log("faked") })));
changed((shop) => (shop.till = fake({ take: () => bank.pay(11) })));
attempt(() => new (class extends Shop {})(new Till(tick)).sell());
attempt(() => Shop.prototype.sell.call({}));
attempt(tip);
attempt(makeTip({ tip() {} }));
attempt(makeTip(makeTipper(bank.close)));
counter.next = () => 0;
attempt(tip);
Till.prototype.take = () => {};
changed(() => {});
`;

const OUTCOMES = [
  "paid 10",
  "paid 10",
  "argument this.till is not an instance of Till",
  "argument this.till.take is not the member that the proof read",
  "argument this.till is a proxy",
  "paid 10",
  "argument this.till.extra is not as its initialiser made it",
  "argument this.till.clock is not the function ./src/parts.ts#tick",
  "argument this.price is not 9",
  "argument this.till is not an instance of Till",
  "faked",
  expect.stringMatching(/^guarantee Shop.sell would break bank.maxSpend\(10\)/),
  "paid 10",
  "argument this is not an instance of Shop",
  "paid 1",
  "argument deps.tip is not the function ./src/parts.ts#tip",
  "argument pay, which deps.tip uses, is not the effect or client bank.pay",
  "argument counter.next is not the function ./src/parts.ts#next",
  "argument this.till.take is not the member that the proof read",
  "",
];

const ALL = `export * from "./parts.js";
export * from "./shop.js";
export * as bank from "./trusted/bank.js";
export { fake } from "ts-surety/testing";
`;

function shop(compilerOptions = {}, type = "module") {
  return Project.bank({
    "package.json": JSON.stringify({ type }),
    "tsconfig.json": tsconfig({ lib: ["esnext"], ...compilerOptions }),
    "src/parts.ts": PARTS,
    "src/shop.ts": SHOP,
    "src/all.ts": ALL,
    "try.mjs": `const all = await import(process.argv[2]);${TRIES}`,
  });
}

const outcomes = async (project, file) => (await project.node("try.mjs", file)).output.split("\n");

describe.concurrent("the door lets in only what was proved", () => {
  test.for([
    ["ES modules", {}, "module"],
    ["CommonJS with experimentalDecorators", { experimentalDecorators: true, target: "es2015" }, "commonjs"],
  ])("as %s", async ([, options, type]) => {
    const project = shop(options, type);
    expect(await project.tspc()).toMatchObject(CLEAN);
    expect(await outcomes(project, "./out/all.js")).toEqual(OUTCOMES);
  });

  test("in a minified bundle", async () => {
    const build = `import { build } from "${ROOT}/node_modules/esbuild/lib/main.js";
      import surety from "ts-surety/esbuild";
      await build({ entryPoints: ["src/all.ts"], outfile: "out/all.js", bundle: true, minify: true, format: "esm",
        platform: "node", target: "node20", packages: "external", plugins: [surety()] });`;
    const project = shop().write({ "build.mjs": build });
    expect(await project.node("build.mjs")).toMatchObject(CLEAN);
    expect(await outcomes(project, "./out/all.js")).toEqual(OUTCOMES);
  });
});

test("a receipt lists what may be injected, and a file is emitted again when a proof comes to need its marks", async () => {
  const project = shop({ incremental: true }).write({ "src/shop.ts": "export {};" });
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect(project.read("out/parts.js")).not.toContain("ts-surety");
  expect(await project.write({ "src/shop.ts": SHOP }).tspc()).toMatchObject(CLEAN);
  expect(await outcomes(project, "./out/all.js")).toEqual(OUTCOMES);
  const [sell] = receiptsIn(project.read("out/shop.js"));
  const [till, absent] = sell.door.variables.this[0].places[".till"];
  expect([till.id, absent.kind]).toEqual(["./src/parts.ts#Till", "absent"]);
});

test.for([
  [false, "(method: any, _: unknown): any => function (this: unknown) { method.call(this); method.call(this); }"],
  [true, "(_: unknown, __: unknown, { value }: any): any => ({ value() { value.call(this); value.call(this); } })"],
])("a listed decorator that wraps after all is found out (experimentalDecorators: %s)", async ([legacy, twice]) => {
  const service = `import { guarantee, guaranteed } from "ts-surety";
    import { twice } from "./twice.js";
    import * as bank from "./trusted/bank.js";
    export class Service {
      @twice pay() { bank.pay(1); }
      @guarantee(bank.maxSpend(1)) onThis() { this.pay(); }
    }
    export const onANewOne = guaranteed([bank.maxSpend(1)], () => new Service().pay());`;
  const project = Project.bank({
    "tsconfig.json": tsconfig({ experimentalDecorators: legacy }, { decorators: ["./src/twice.ts"] }),
    "src/twice.ts": `export const twice = ${twice};`,
    "src/service.ts": service,
  });
  expect(await project.tspc()).toMatchObject(CLEAN);
  const script = `import { Service, onANewOne } from "./out/service.js";
    for (const run of [() => new Service().onThis(), onANewOne]) try { run(); } catch (error) { console.log(error.message); }`;
  const { output } = await project.node("--input-type=module", "-e", script);
  expect(output.match(/\S+ is not the member|paid/g)).toEqual([
    "this.pay is not the member",
    "Service.pay is not the member",
  ]);
});
