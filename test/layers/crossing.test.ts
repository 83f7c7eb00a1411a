// What a built program sends through an effect arrives as it was sent, or the build refuses the call.
import { expect, test } from "vitest";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { CLEAN, Project, tsconfig } from "../build/project.js";

const STORE = `import { effect } from "ts-surety";
const benign = { benign: true };
export class Money { cents = 1; format() { return String(this.cents); } }
export class Declined extends Error { code = 51; }

export const upload = effect("upload", (file: { data: Buffer }) => file.data.toString("base64"), benign);
export const download = effect("download", () => [Buffer.from("hello")], benign);
export const visit = effect("visit", (url: URL) => url.searchParams.get("q"), benign);
export const home = effect("home", () => new URL("https://a.example/"), benign);
export const report = effect("report", (error: Declined) => \`\${error.message} \${error.code}\`, benign);
export const keys = effect("keys", (row: { id: 1; [n: number]: 2; [name: \`x-\${string}\`]: 3 }) => Object.keys(row), benign);
export const charge = effect("charge", (order: { prices: Money[] }) => order.prices[0]!.format(), benign);
export const ask = effect("ask", (headers: Headers) => headers.get("a"), benign);
`;
const IMPORTS = `import { guaranteed, onlyEffects } from "ts-surety";
import * as store from "./trusted/store.js";
`;

const ARRIVING = `${IMPORTS}
const { upload, download, visit, report, keys } = store;
const all = guaranteed([onlyEffects(upload, download, visit, report, keys)], (data: Buffer) => [
  upload({ data }),
  upload({ data: structuredClone(data) }),
  download()[0]!.toString("utf8"),
  visit(new URL("https://a.example/?q=found")),
  report(new store.Declined("no")),
  keys({ id: 1, 7: 2, "x-a": 3 }),
]);
console.log(all(Buffer.from("hello")).join(" "));
`;

const REFUSED = `${IMPORTS}
export const method = guaranteed([onlyEffects(store.charge)], () => store.charge({ prices: [new store.Money()] }));
export const platform = guaranteed([onlyEffects(store.ask)], () => store.ask(new Headers()));
export const stillAUrl = guaranteed([onlyEffects(store.home)], () => store.home() instanceof URL && store.download());
`;

test("a value arrives whole, or its call does not build", async () => {
  const project = new Project().write({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": tsconfig({ types: ["node"] }),
    "src/trusted/store.ts": STORE,
    "src/main.ts": ARRIVING,
  });
  linkToolchain(project.dir);
  expect(await project.tspc()).toMatchObject(CLEAN);
  expect((await project.node("out/main.js")).output.trim()).toBe("aGVsbG8= aGVsbG8= hello found no 51 7,id,x-a");

  const { output } = await project.write({ "src/main.ts": REFUSED }).tspc();
  expect(output).toContain("`arguments[0].prices[number].format`, which no copy");
  expect(output).toMatch(/a call of ask, whose type needs `arguments\[0\]\.\w+`/);
  expect(output).toContain("stillAUrl");
});
