// What the door refuses and lets in, for real builds and real calls.
import { expect, test } from "vitest";
import { CLEAN, Project, receiptsIn, tsconfig } from "../build/project.js";
import { expectCorpusToPass } from "../corpus.js";

test("callers, types and constants get their verdicts", () =>
  expectCorpusToPass("test/false-proofs", "callers", "accessors", "instances", "types", "constants", "holes"));

const SHOP = `import { effect } from "ts-surety";
declare const console: { log(text: string): void };
export const answers: unknown[] = [];

export const latest = effect("shop.latest", (): { status: "open" | "paid"; id: number } => answers.pop() as never, { benign: true });
export class Money {
  constructor(readonly cents: number) { this.constructor = Money; }
  toText() { return String(this.cents); }
}
export const failure = effect("shop.failure", (): { name?: string } => answers.pop() as never, { benign: true });
export const balance = effect("shop.balance", () => new Money(7), { benign: true });

function endpoint<T>(name: string) {
  return effect(name, (request: T): void => console.log(JSON.stringify(request)), { benign: true });
}
const resource = <T>() => ({ create: endpoint<T>("shop.create") });
export const send = endpoint<{ to: string }>("shop.send");
export const users = resource<{ name: string }>();
`;

const JOBS = `import { guarantee, guaranteed, onlyEffects } from "ts-surety";
import * as bank from "./trusted/bank.js";
import * as shop from "./trusted/shop.js";
import type { Request } from "framework";

const small = (amount: number) => void (amount >= 0 && amount <= 10 && bank.pay(amount));
interface Order { lines: { price: number }[]; note: string }
interface Link { price: number; next?: Link }
export enum Access { Read = 1, Write = 2 }
export class Quote { net = 1; get gross() { return this.net * 2; } }

export const first = guaranteed([bank.maxSpend(10)], (order: Order) => small(order.lines[0]!.price));
export const last = guaranteed([bank.maxSpend(10)], (link: Link) => {
  for (let hops = 0; link.next && hops < 3; hops++) link = link.next;
  small(link.price);
});
export const owned = guaranteed([bank.maxSpend(10)], (tip: { price?: number }) => {
  if (!Object.hasOwn(tip, "price") || tip.price === undefined || tip.price === 1) bank.pay(tip.price ?? 0);
});
export const stripped = guaranteed([bank.maxSpend(0)], (tip: { price?: unknown }) => {
  delete tip.price;
  bank.pay(tip.price === undefined ? 0 : 99);
});
export const flags = guaranteed([bank.maxSpend(10)], (access: Access) => small(access));
export const kind = guaranteed([onlyEffects()], (value: unknown) => typeof value);
export const text = guaranteed([onlyEffects()], (value: { id: number }) => JSON.stringify(value));
export const loose = guaranteed([bank.maxSpend(10)], (body: any) => small(Number(body.order.price)));
export const gross = guaranteed([bank.maxSpend(10)], (quote: Quote) => small(quote.gross));
export class Card { text = ""; get title() { return this.text; } set title(title) { this.text = title; } }
export const retitle = guaranteed([onlyEffects()], (cards: Card[]) => (({ ...cards })[0]!.title = "new"));
export class Form { static check() {} submit() { (this.constructor as typeof Form).check(); } }
export const submit = guaranteed([onlyEffects()], (forms: Form[]) => ({ ...forms })[0]?.submit() ?? "sent");
export const listed = guaranteed([onlyEffects()], (reply: { message: string; size: number }) => ({ ...reply }).message);
export const caused = guaranteed([onlyEffects()], (reply: { id: number }) => "cause" in reply && "cause" in { ...reply });
export const silenced = guaranteed([onlyEffects()], (reply: { message?: string }) => delete reply.message && typeof reply.message);
export const cloned = guaranteed([onlyEffects()], (reply: { id: number }) => structuredClone(reply).id);
export const counted = guaranteed([onlyEffects()], (seen: Set<number>, batch: { size: number }) => seen.add(1) && batch.size);
export const picked = guaranteed([onlyEffects()], (rates: Record<string, unknown>, key: string) => Object.hasOwn(rates, key) || typeof rates[key]);
export const rated = guaranteed([onlyEffects()], (rates: Record<string, number>, key: string) => typeof rates[key]);
export const feeOf = guaranteed([onlyEffects()], (error: { message: string; fee?: number }) => ({ ...error }).fee);
export const walked = guaranteed([onlyEffects()], (rates: { tax?: number }) => { for (const key in rates) return key; });
export const handle = guaranteed([bank.maxSpend(10)], (request: Request) => small(request.query.price));

export const status = guaranteed([onlyEffects(shop.latest)], () => shop.latest().status);
export const named = guaranteed([onlyEffects(shop.failure)], () => Object.hasOwn(shop.failure(), "name"));
export const dropped = guaranteed([onlyEffects(shop.latest)], () => { shop.latest(); });
export const cents = guaranteed([onlyEffects(shop.balance)], () => shop.balance().cents);
export const post = guaranteed([onlyEffects(shop.send, shop.users.create)], () => {
  const everything = { to: "boss", name: "Ann", bcc: "eve" };
  shop.send(everything);
  shop.users.create(everything);
});

export class Tariff {
  static fee() { return 1; }
  @guarantee(bank.maxSpend(1))
  static charge() { bank.pay(this.fee()); }
}
export class Meter {
  count = 0;
  @guarantee(onlyEffects())
  tick() { return ++this.count; }
}

export let settings: { fee: number } = Reflect.get(globalThis, "settings");
export const configure = (next: { fee: number }) => void (settings = next);
export const configured = guaranteed([bank.maxSpend(10)], () => small(+settings.fee));
`;

const FRAMEWORK = `export interface Request { query: { price: number }; socket: { port: number }; header(name: string): string }`;

const live = "{ get price() { return 1; } }";
const ACCESSOR = "is an accessor, which the proof took for data";

/** Each call, and what it prints, returns or is refused for. */
const CALLS = [
  ["first({ lines: [{ price: 5 }] })", "paid 5"],
  [
    "first(Object.freeze(Object.assign(Object.create(null), { lines: [new (class { price = 5; tax() {} })()] })))",
    "paid 5",
  ],
  ["first({ lines: [{ price: 5 }], get note() { throw 1; } })", "paid 5"],
  [
    'first({ lines: [{ price: 5 }, { price: "5" }] })',
    "argument order.lines[1].price has type string, but must be number",
  ],
  ["first()", "argument order has type undefined, but must be object"],
  [`first({ lines: [${live}] })`, `argument order.lines[0].price ${ACCESSOR}`],
  [`first({ lines: [Object.create(${live})] })`, `argument order.lines[0].price ${ACCESSOR}`],
  ["first({ lines: new Proxy([], {}) })", "argument order.lines is a proxy, which the proof took for data"],
  [
    "first({ lines: Object.assign([], { map() {} }) })",
    "argument order.lines has a map of its own, where the proof took the built-in one",
  ],
  ["last(((link) => (link.next = link))({ price: 2 }))", "paid 2"],
  ["last(Array.from({ length: 1e5 }).reduce((next) => ({ price: 3, next }), undefined))", "paid 3"],
  ["owned({ price: 1 })", "paid 1"],
  ["owned(Object.create({ price: 99 }))", "argument tip.price is inherited or hidden, so a copy would lack it"],
  ["stripped(new (class { price = 5; tax() {} })())", "paid 0"],
  ["stripped(new (class { price() {} })())", "argument tip.price is inherited, so delete leaves it"],
  ["stripped({ __proto__: { price: 5 }, price: 1 })", "argument tip.price is inherited, so delete leaves it"],
  ["flags(Access.Read | Access.Write)", "paid 3"],
  ["kind(() => {})", "function"],
  ["text({ id: 1, at: new Date(0) }).length", "40"],
  [`text({ id: 1, more: [${live}] })`, `argument value["more"][0]["price"] ${ACCESSOR}`],
  [
    "text({ id: 1, toJSON() {} })",
    "argument value.toJSON is a method that the run may call, which the proof took for data",
  ],
  ['loose({ order: { price: "4" } })', "paid 4"],
  [`loose({ order: ${live} })`, `argument body.order.price ${ACCESSOR}`],
  ["gross(new Quote())", "paid 2"],
  ["gross({ net: 1, gross: 3 })", "paid 3"],
  [
    "gross(new (class extends Quote { get gross() { return 1; } })())",
    "argument quote.gross is not the method of Quote",
  ],
  ['retitle([{ text: "", title: "" }])', "new"],
  ["retitle([new Card()])", `argument cards[0].title ${ACCESSOR}`],
  ["submit([])", "sent"],
  ["submit([new Form()])", "argument forms[0].constructor.check is a function, which the proof took for data"],
  ['listed({ message: "a", size: 1 })', "a"],
  ['listed(Object.assign(new Error("a"), { size: 1 }))', "argument reply is an error, which the proof took for data"],
  [
    'listed(Object.assign(new Set(), { message: "a" }))',
    "argument reply.size is inherited or hidden, so a copy would lack it",
  ],
  ["caused({ id: 1, cause: 1 })", "true"],
  [
    "caused(new (class { id = 1; cause() {} })())",
    "argument reply.cause is inherited or hidden, so a copy would lack it",
  ],
  ['silenced({ message: "a" })', "undefined"],
  ['silenced(new Error("a"))', "argument reply.message is inherited, so delete leaves it"],
  ["cloned({ id: 3 })", "3"],
  ["cloned(Object.assign(new Date(), { id: 3 }))", "argument reply may be cloned, and is not a plain object"],
  ["counted(new Set(), { size: 4 })", "4"],
  ["((set) => counted(set, set))(new Set())", "argument batch may be written to, and is not a plain object"],
  ['picked(new (class { tax() {} })(), "tax")', "function"],
  ['picked(Object.create({ tax: 1 }), "tax")', 'argument rates["tax"] is inherited or hidden, so a copy would lack it'],
  ['rated(new (class { tax = 1 })(), "tax")', "number"],
  [
    'rated(new (class { tax() {} })(), "tax")',
    "argument rates.tax is a method that the run may call, which the proof took for data",
  ],
  ['feeOf(Object.assign(new Error("a"), { fee: 2 }))', "2"],
  [
    'feeOf(Object.defineProperty(new Error("a"), "fee", { value: 2 }))',
    "argument error.fee is inherited or hidden, so a copy would lack it",
  ],
  ["walked(new (class { tax = 1; fee() {} })())", "tax"],
  ["walked(Object.create({ fee: 1 }))", "argument rates.fee is inherited, and for...in would list it"],
  ["handle({ get query() { return { price: 6 }; }, get socket() { throw 1; } })", "paid 6"],
  ['handle({ query: { price: "6" } })', "argument request.query.price has type string, but must be number"],
  ['answers.push({ status: "paid" }) && status()', "paid"],
  [
    'answers.push({ status: "lost" }) && status()',
    'ensures its result.status is another string, but must be "open" or "paid"',
  ],
  ['answers.push({ name: "a" }) && named()', "true"],
  ["answers.push(new TypeError()) && named()", "ensures its result is an error, which the proof took for data"],
  ["dropped() ?? 'ran'", "ran"],
  ["cents()", "7"],
  ["post()", '{"to":"boss"}', '{"name":"Ann"}'],
  ["(class extends Tariff {}).charge()", "paid 1"],
  [
    "(class extends Tariff { static fee() { return 2; } }).charge()",
    "argument this.fee is not the member that the proof read",
  ],
  ["Tariff.charge.call({ fee: () => 2 })", "argument this is not the class Tariff"],
  ["new Meter().tick()", "1"],
  ["Object.freeze(new Meter()).tick()", "argument this.count cannot be assigned, as the proof took it to be"],
  ["configure({ fee: 8 }) ?? configured()", "paid 8"],
  ["configure({ get fee() { return 8; } }) ?? configured()", `argument settings.fee ${ACCESSOR}`],
  ["configure(process.env) ?? configured()", "argument settings is not plain data"],
];

const SCRIPT = `const all = { ...(await import("./out/jobs.js")), ...(await import("./out/trusted/shop.js")) };
const names = Object.keys(all).filter((name) => /^\\w+$/.test(name) && name !== "default");
for (const call of ${JSON.stringify(CALLS.map(([call]) => call))}) {
  try {
    const result = new Function(...names, "return " + call)(...names.map((name) => all[name]));
    if (result !== undefined) console.log(result);
  } catch (error) {
    console.log(error.code, error.message.replace(/^[^:]*: (its body ran, but )?|\\. [A-Z].*/g, ""));
  }
}`;

test.concurrent.for(["module", "commonjs"])("calls are held to what was proved (%s)", async (type) => {
  const project = Project.bank({
    "package.json": JSON.stringify({ type }),
    "tsconfig.json": tsconfig({ lib: ["esnext", "dom"] }),
    "src/trusted/shop.ts": SHOP,
    "node_modules/framework/package.json": '{ "name": "framework" }',
    "node_modules/framework/index.d.ts": FRAMEWORK,
    "src/jobs.ts": JOBS,
    "try.mjs": SCRIPT,
  });
  expect(await project.tspc()).toMatchObject(CLEAN);
  const { output } = await project.node("try.mjs");
  expect(output.trimEnd().split("\n")).toEqual(CALLS.flatMap(([, ...lines]) => lines));
  const assumed = Object.fromEntries(
    receiptsIn(project.read("out/jobs.js")).map((each) => [each.entry.name, each.assumptions]),
  );
  expect(assumed.handle).toContain("the getters of a Request make no effects, and answer alike until it is changed");
  expect(assumed.configured).toContain(
    "what is put in settings after a run has opened, or once it is large, is plain data",
  );
});
