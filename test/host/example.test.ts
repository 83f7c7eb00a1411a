// The example, through the real commands and a real browser. SURETY_SCREENSHOT=FILE saves the page.
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findChromium } from "../../scripts/programs.mjs";
import { approvalServer, assistant, house, UNTOUCHED } from "./support.js";

const project = assistant();
let server, browser, page;

beforeAll(async () => {
  const executablePath = findChromium();
  [server, browser] = await Promise.all([approvalServer(project), chromium.launch({ executablePath })]);
  page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
  page.setDefaultTimeout(120_000);
  await page.goto(server.page);
});
afterAll(() => browser?.close());

const run = (file, ...args) => project.surety("run", file, "--approver", server.submit, ...args);

test("a refuted program is repaired, approved with a click, and makes its effects", async () => {
  const refuted = await run("programs/first-try.ts");
  expect(refuted.output).toMatch(/first-try.ts:8:11 - main can break home.tempBetween\(60, 72\)[^]*home.setpoint\(/);
  expect(refuted.status).toBe(1);
  expect(project.read("approvals/approvals.jsonl")).toBe("");

  const running = run("programs/evening.ts");
  await page.locator("article").waitFor();
  expect(await page.locator(".guarantees strong").allTextContents()).toEqual([
    "Sets no thermostat outside the dining room and the study",
    "Keeps setpoints between 60 and 72 degrees",
  ]);
  expect(await page.locator(".caveats li").first().innerText()).toContain("Unconstrained home.announce");
  expect((await page.locator(".call mark").allTextContents()).join("")).toContain("home.setThermostat(room, target)");
  expect(house(project)).toEqual(UNTOUCHED);
  await page.locator(".primary:enabled").waitFor();
  if (process.env.SURETY_SCREENSHOT) await page.screenshot({ path: process.env.SURETY_SCREENSHOT, fullPage: true });

  await page.getByRole("button", { name: "Approve one run" }).click();
  const { status, stdout } = await running;
  expect(stdout).toContain('Result: ["dining room"]\nEffects:\n');
  expect(stdout).toContain('home.setThermostat("dining room", 68)');
  expect(status).toBe(0);
  expect(house(project)).toEqual({
    rooms: { ...UNTOUCHED.rooms, "dining room": 68 },
    messages: ["Warming up: dining room"],
  });
  await page.locator("summary", { hasText: "4 effects" }).waitFor();
});

test("a program's text stays text, and a note typed at the keyboard reaches the caller", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  project.write({ "programs/odd.js": `// \u202e</code>\u2028await home.announce("${markup}");` });
  const running = run("programs/odd.js", "--json", "--guarantee", `home.onlyRooms(["${markup}"])`);
  const card = page.locator("article");
  await card.waitFor();
  expect(await card.locator(".source li").allInnerTexts()).toEqual([
    "// \\u{202e}</code>",
    `await home.announce("${markup}");`,
  ]);
  expect(await card.locator(".caveats b").allTextContents()).toEqual(["Unconstrained", "Idle"]);
  expect(await page.locator("img").count()).toBe(0);

  await card.focus();
  await page.keyboard.press("Tab");
  await page.keyboard.type("Bound the messages.");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  const { status, stdout } = await running;
  expect(JSON.parse(stdout)).toMatchObject({
    approval: { decision: "more", note: "Bound the messages." },
    effects: [],
  });
  expect(status).toBe(3);
});

test("with no terminal and no approver, a proved program is refused", async () => {
  const result = await project.surety("run", "programs/evening.ts", "--trusted", "trusted");
  expect(result).toMatchObject({ status: 3, output: expect.stringContaining("There is no terminal") });
});

test.each([
  [[], "Name one program."],
  [["a.ts", "--policy", "house.json"], "house.json, at version"],
  [["a.ts", "--memory", "lots"], "--memory takes a positive number."],
  [["a.ts", "--approval", "1"], "need an --approver"],
])("run %j is misuse", async (args, message) => {
  expect(await project.surety("run", ...args)).toMatchObject({ status: 2, output: expect.stringContaining(message) });
});
