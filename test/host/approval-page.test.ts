// The approval page off its happy path, in a real browser. SURETY_SCREENSHOTS=FOLDER saves what each test ends on.
import { once } from "node:events";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { findChromium } from "../../scripts/programs.mjs";
import { approvalServer, ask, assistant, CLI, explain, linesOf, remoteApprover, reviewOf } from "./support.js";

const past = Array.from({ length: 60 }, (_, n) => linesOf(`past-${n}`, { status: "rejected", note: `Note ${n}.` }));
const project = assistant({
  "approvals/approvals.jsonl": past.join(""),
  "programs/slow.js": 'await home.announce("be" + "gun"); await new Promise((done) => setTimeout(done, 600_000));',
});
let server, browser, page;

beforeAll(async () => {
  [server, browser] = await Promise.all([approvalServer(project), chromium.launch({ executablePath: findChromium() })]);
  page = await browser.newPage({ viewport: { width: 1000, height: 1000 } });
  page.setDefaultTimeout(120_000);
  await page.goto(server.page);
});
afterEach(async ({ task }) => {
  const folder = process.env.SURETY_SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${task.name.replace(/\W+/g, "-").slice(0, 40)}.png` });
  for (const { id, status } of await server.requests()) if (status === "pending") await server.decide(id, "rejected");
});
afterAll(() => browser?.close());

const form = (id) => page.locator("article", { hasText: id });
const record = (id) => page.locator("details:visible", { hasText: id });
const button = (id, name) => form(id).getByRole("button", { name });
const shows = (card, label) =>
  card
    .locator(".badge")
    .first()
    .filter({ hasText: new RegExp(`^${label}$`) })
    .waitFor();
const statusOf = async (id) => (await server.requests()).find((request) => request.id === id).status;

/** A process of its own that waits for an answer and, if that is yes, begins a call. It needs no proof. */
async function caller(name) {
  const script = `const approve = require("ts-surety/host").remoteApprover(process.argv[1], { onWaiting: console.log });
    approve(JSON.parse(process.argv[2])).then(({ log }) => log.started(0, { effect: "door.ring", args: ["front"] }));`;
  const child = project.start(process.execPath, ["-e", script, server.submit, JSON.stringify(reviewOf(name))]);
  return { child, id: String(await once(child.stdout, "data")).trim() };
}

test("a double click approves one request, and no card takes its place under the pointer", async () => {
  const [first, second] = [await ask(server, reviewOf("first.ts")), await ask(server, reviewOf("other.ts"))];
  for (const { id } of [first, second]) await form(id).locator(".primary:enabled").waitFor();
  const [place, aim] = [await form(second.id).boundingBox(), await button(first.id, "Approve").boundingBox()];
  // By the mouse alone: a locator's click scrolls the page when it retries.
  const pointer = [aim.x + aim.width / 2, aim.y + aim.height / 2];
  await page.mouse.dblclick(...pointer, { delay: 100 });
  await shows(form(first.id), "Running");
  await page.mouse.click(...pointer);
  expect(await form(second.id).boundingBox()).toEqual(place);

  await (await first.answer).report({ status: "ran", effects: [] });
  await shows(form(first.id), "Ran");
  expect(await statusOf(second.id)).toBe("pending");
});

test("at the keyboard, a second Enter decides nothing, and a card that has moved cannot be approved at once", async () => {
  const [first, second] = [await ask(server, reviewOf("first.ts")), await ask(server, reviewOf("other.ts"))];
  await form(second.id).locator(".primary:enabled").waitFor();
  await form(first.id).focus();
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows(form(first.id), "Rejected");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  expect(await form(second.id).and(page.locator(":focus")).count()).toBe(1);

  const isOff = await button(first.id, "Dismiss").evaluate((dismiss) => {
    const moved = dismiss.closest("article").nextElementSibling;
    dismiss.click();
    return moved.querySelector(".primary").disabled;
  });
  expect(isOff).toBe(true);
  expect(await statusOf(second.id)).toBe("pending");
});

test.each(["SIGKILL", "SIGHUP"])("a caller that is ended by %s while it waits has withdrawn", async (signal) => {
  const { child, id } = await caller("gone.ts");
  await form(id).waitFor();
  child.kill(signal);
  await shows(record(id), "Withdrawn");
  expect(await (await server.decide(id, "approved")).text()).toBe("It was withdrawn.");
});

test("a run that is killed is interrupted, with the call that it had begun", async () => {
  const { child, id } = await caller("killed.ts");
  await button(id, "Approve").click();
  await record(id).locator("summary", { hasText: "1 effect" }).click();
  await shows(record(id), "Running");
  child.kill("SIGKILL");
  await shows(record(id), "Interrupted");
  expect(await record(id).locator(".made li").innerText()).toBe(
    'door.ring("front") begun, and not known to have ended',
  );
});

test("a program with no guarantees has a warning, and a run that loses its terminal says what it did", async () => {
  const child = project.start(process.execPath, [
    CLI,
    "run",
    "programs/slow.js",
    "--approver",
    server.submit,
    "--timeout",
    "600",
  ]);
  await shows(form("slow.js"), "No guarantees");
  expect(await form("slow.js").locator(".warning").innerText()).toContain("This program guarantees nothing.");
  expect(await form("slow.js").locator(".good").count()).toBe(0);
  await button("slow.js", "Approve").click();
  await record("slow.js").locator("summary", { hasText: "1 effect" }).click();
  await record("slow.js").locator(".made li", { hasNotText: "under way" }).waitFor();

  const [printed, exit] = [child.stdout.toArray(), once(child, "exit")];
  child.kill("SIGHUP");
  await shows(record("slow.js"), "Interrupted");
  expect((await record("slow.js").locator(".made li").innerText()).trim()).toBe('home.announce("begun")');
  expect((await printed).join("")).toContain('Effects:\n  home.announce("begun")');
  expect(await exit).toEqual([1, null]);
});

test("a refused call is not counted as an effect", async () => {
  const { id, answer } = await ask(server, reviewOf("twice.ts"));
  await shows(form(id), "Proved");
  await server.decide(id, "approved");
  const effects = ["returned", "refused"].map((outcome, n) => ({ effect: "door.ring", args: [n], outcome }));
  const outcome = { status: "failed", error: { code: "guarantee", message: "Too many." }, effects, output: [] };
  await (await answer).report(outcome);
  await shows(record(id), "Failed");
  await record(id).locator("summary", { hasText: "1 effect · 1 refused" }).click();
  expect(await record(id).locator(".made code").allInnerTexts()).toEqual(["door.ring(0)"]);
  expect(await record(id).locator(".refused code").allInnerTexts()).toEqual(["door.ring(1)"]);
  expect(explain(outcome)).toContain("Effects:\n  door.ring(0)\nNot made:\n  door.ring(1)");
});

test("a note of several lines stays while the list changes and the page reloads, and arrives as typed", async () => {
  const note = "  Two things:\n\n\t1. <b>less</b> 👩‍🔧\n2. später";
  const cancel = new AbortController();
  const [above, own] = [await ask(server, reviewOf("above.ts"), cancel.signal), await ask(server, reviewOf("own.ts"))];
  await form(own.id).getByLabel("Note").fill(note);
  await form(above.id).getByLabel("Note").fill("Unsent");
  cancel.abort();
  await form((await ask(server, reviewOf("below.ts"))).id).waitFor();
  await shows(form(above.id), "Withdrawn");
  expect(await form(above.id).getByLabel("Note").inputValue()).toBe("Unsent");
  await page.reload();
  await button(own.id, "Ask for more").click();

  const approval = await own.answer;
  expect(approval).toMatchObject({ decision: "more", note });
  expect(explain({ status: "not-approved", approval })).toContain(note.replace(/^/gm, "> "));
  await record(own.id).locator("summary").click();
  expect(await record(own.id).locator(".note").innerText()).toBe(note);
});

test("an old decision is found by paging, by its id and by its note", async () => {
  await page.getByText("The newest 50. There are more.").waitFor();
  expect(await record("past-0").count()).toBe(0);
  await page.getByRole("button", { name: "Older" }).click();
  await shows(record("past-0"), "Rejected");
  expect(await page.getByRole("button", { name: "Older" }).count()).toBe(0);
  for (const [text, ids] of [
    ["past-7", ["past-7"]],
    ["note 8.", ["past-8"]],
    ["nowhere", []],
  ]) {
    await page.getByRole("searchbox").fill(text);
    await page.keyboard.press("Enter");
    await page.getByText(`${ids.length} found for “${text}”.`).waitFor();
    expect(await page.locator("details:visible .id").allInnerTexts()).toEqual(ids);
  }
  await page.getByRole("button", { name: "Back to the newest" }).click();
});

test("the submitter's address, a wrong token and none cannot approve, and say so", async () => {
  const { origin } = new URL(server.page);
  for (const address of [origin, server.submit, `${origin}/#wrong`]) {
    const other = await browser.newPage();
    await other.goto(address);
    await other.getByRole("alert").getByText("This address cannot approve.").waitFor();
    expect(await other.locator("main").isVisible()).toBe(false);
    await other.close();
  }
});

test("a tab says when its server has stopped and restarted, and takes the new address with its draft", async () => {
  const { id } = await ask(server, reviewOf("cut.ts"));
  await form(id).getByLabel("Note").fill("Half a thought");
  await server.stop();
  await page.getByText("The server does not answer").waitFor();
  expect(await button(id, "Approve").isDisabled()).toBe(true);
  server = await approvalServer(project, "--port", new URL(server.page).port, "--expires", "3");
  await page.getByText("The server has restarted.").waitFor();
  await page.goto(server.page);
  await page.getByText("0 waiting").waitFor();
  await shows(form(id), "Expired");
  expect(await form(id).getByLabel("Note").inputValue()).toBe("Half a thought");
});

test("an approval that no run takes up was approved, and not used", async () => {
  const { id } = await remoteApprover(server.submit, { wait: false })(reviewOf("idle.ts"));
  await server.decide(id, "approved");
  await shows(record(id), "Approved, not used");
});
