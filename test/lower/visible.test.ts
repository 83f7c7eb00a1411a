// A summary leaves out private code only if that cannot touch what the module shares.
import { expect, test } from "vitest";
import { withoutSpans } from "../../transformer/ir/text.js";
import { lower } from "./support.js";

const BASE = `import { OTHER } from "./other.js";
  const TEAM = ["a"];
  export const team = () => TEAM;
  export const fee = (days: number) => days + OTHER.length;
  export class Mailer { to() { return "a"; } }
  function invite(this: { list: string[] }) { this.list.push("b"); return ""; }
  export const name = (): string => invite.name;`;

const HIDDEN = [
  'function never() { TEAM.push("b"); }',
  'const never = () => again(), again = () => { never(); TEAM.push("b"); };',
  'class Never { add() { TEAM.push("b"); } }',
  "interface Row { id: string } type Id = Row['id'];",
  "console.log(TEAM, fee(1)); const double = fee(2) * 2;",
  "function show() { console.log(`${TEAM.length}`); } show();",
  'if (!process.env.HOME) throw new Error("No home.");',
  'const seen = new Map<string, number>(); let n = 0; for (const key of ["a"]) seen.set(key, n++); fee(n + 1);',
];

const SHOWN = [
  'TEAM.push("b");',
  'OTHER.push("b");',
  'team().push("b");',
  'const alias = TEAM; alias[0] = "b";',
  'let held: string[] = []; function add() { held.push("b"); } held = TEAM; add();',
  'function add() { TEAM.push("b"); } const run = () => add(); console.log(run());',
  'function add(list: string[]) { list.push("b"); } add(TEAM);',
  'setTimeout(() => TEAM.push("b"));',
  "`${{ list: TEAM, toString: invite }}`;",
  "Object.assign(globalThis, { TEAM });",
  'class Other extends Mailer { to() { return "b"; } }',
  'class Once { static { TEAM.push("b"); } }',
  'try { throw TEAM; } catch (list: any) { list.push("b"); }',
  'namespace Inner { TEAM.push("b"); }',
  'var list = TEAM; list.push("b");',
  'const [, list] = [0, TEAM] as const; list.push("b");',
  'function add() { TEAM.push("b"); } eval("add()");',
  'function add(list = TEAM) { list.push("b"); } add();',
  'const add = TEAM.push.bind(TEAM, "b"); add();',
  'const box = { get size() { return TEAM.push("b"); } }; box.size;',
  'function tag(_: unknown, list: string[]) { list.push("b"); } tag`${TEAM}`;',
  'function run(made: any) { made.add(); } @run class Once { static add() { TEAM.push("b"); } }',
  'class Once { static size = TEAM.push("b"); }',
  "enum Size { Team = TEAM.push(`${fee}`) }",
  'export namespace Inner { export function add() { TEAM.push("b"); } }',
  'export default function () { TEAM.push("b"); }',
  'function* add() { TEAM.push("b"); } const [] = add();',
  'const { size = TEAM.push("b") } = {};',
  '{ using held = { [Symbol.dispose]() { TEAM.push("b"); } }; }',
  'import("./other.js").then((other) => other.OTHER.push("b"));',
  'import { effect } from "ts-surety"; const unused = effect("b", () => {});',
];

const additions = ["", ...HIDDEN, ...SHOWN];
const files = Object.fromEntries(additions.map((code, index) => [`m${index}.ts`, `${BASE}\n${code}`]));
const lowered = lower({ ...files, "other.ts": 'export const OTHER = ["a"];' });

function summaryWith(code) {
  const name = `m${additions.indexOf(code)}.ts`;
  const summary = lowered.summarise(lowered.file(name), { scripts: {}, placeOf: ({ fileName }) => fileName });
  return withoutSpans(summary).replaceAll(name, "main.ts");
}

test.each(HIDDEN)("leaves out %s", (code) => expect(summaryWith(code)).toBe(summaryWith("")));

test.each(SHOWN)("keeps %s", (code) => {
  const summary = summaryWith(code);
  expect(summary).not.toBe(summaryWith(""));
  const count = (text) => text.match(/"b"/g)?.length;
  if (count(code)) expect(count(summary)).toBeGreaterThan(count(summaryWith("")));
});
