import { afterEach, describe, expect, test, vi } from "vitest";
import { calls, unconstrained, unknownIdentifier } from "../../runtime/index.js";
import { recordCalls, runUnproved, smokeTest, stub } from "../../runtime/testing/index.js";
import { anEffect, entry, stating, thrown } from "./support.js";

const ZONES = ["living room", "dining room", "bedroom"];
const touched = [];
const zone = (way) => ({ identifiers: { zone: { of: (name) => name, ...way } } });
const heat = anEffect((name) => void touched.push(name), zone({ known: () => new Set(ZONES) }));
const heatLater = anEffect(async (name) => void touched.push(name), zone({ known: async () => ZONES }));
const probe = anEffect(async (name) => void touched.push(name), zone({ exists: async (id) => id === "bedroom" }));
const vacuum = anEffect((name) => void touched.push(name), zone({ quiet: "It skips." }));
const all = [heat, heatLater, probe, vacuum];
const job = (body, target?, id?) =>
  entry([unconstrained(heat)], all, body, {
    preflight: target ? [{ effect: target.effectName, word: "zone", id }] : [],
  });

afterEach(() => {
  touched.length = 0;
  vi.unstubAllEnvs();
});

describe("identifiers", () => {
  test.each([heat, heatLater])("a miss stops the call before its body (%#)", async (target) => {
    await expect(job(async () => target("Dining Room"))()).rejects.toMatchObject({
      code: "unknown-identifier",
      message: 'no zone "Dining Room"; did you mean "dining room"? Known: bedroom, dining room, living room',
    });
    await job(async () => target("bedroom"))();
    expect(touched).toEqual(["bedroom"]);
  });

  test("exists is asked at the call only, and quiet never", async () => {
    await job(async () => [await probe("bedroom"), vacuum("attic")], probe, "attic")();
    await expect(job(async () => probe("attic"))()).rejects.toThrow('no zone "attic"');
    expect(touched).toEqual(["bedroom", "attic"]);
  });

  test("a long list is cut, and a far name is not suggested", () => {
    const names = Array.from({ length: 25 }, (_, index) => `n${index + 10}`);
    expect(unknownIdentifier("zone", "attic", names).message).toMatch(
      /^no zone "attic"\. Known: n10, .* n29, and 5 more$/,
    );
  });

  test("a synchronous effect cannot wait for its resolver", () => {
    const hasty = anEffect(() => {}, zone({ known: () => Promise.reject(new Error("down")) }));
    expect(thrown(() => runUnproved(() => hasty("a"))).message).toContain("is synchronous, so it cannot wait");
  });

  test.each([heat, heatLater])("preflight stops a typo before the first effect (%#)", async (target) => {
    await expect(job(async () => vacuum("hall"), target, "Bedroom")()).rejects.toThrow('did you mean "bedroom"');
    expect(touched).toEqual([]);
    await job(async () => vacuum("hall"), target, "bedroom")();
    expect(touched).toEqual(["hall"]);
  });

  test("a synchronous entry preflights only synchronous resolvers", () => {
    expect(thrown(job(() => "ran", heat, "attic")).code).toBe("unknown-identifier");
    expect(job(() => "ran", heatLater, "attic")()).toBe("ran");
  });
});

describe("ts-surety/testing", () => {
  test("runUnproved monitors the contracts that it is given", () => {
    const once = stating(calls(heat).count().atMost(1));
    expect(thrown(() => runUnproved(() => ZONES.forEach((name) => heat(name)), [once])).code).toBe("guarantee");
    expect(touched).toEqual(["living room"]);
  });

  test("a stub replaces the body and leaves the monitor on", async () => {
    const stubbed = stub(heatLater, () => "stubbed", { known: { zone: ["attic"] } });
    const twice = entry([stating(calls(heatLater).count().atMost(1))], all, async () => {
      expect(await heatLater("attic")).toBe("stubbed");
      await heatLater("attic");
    });
    await expect(twice()).rejects.toMatchObject({ code: "guarantee" });
    stubbed.restore();
    await runUnproved(() => heatLater("bedroom"));
    expect([stubbed.calls, touched]).toEqual([[["attic"]], ["bedroom"]]);
  });

  test("calls are recorded across effects, and patches can be undone in any order", () => {
    const stubbed = stub(heat, () => {});
    const log = recordCalls(heat, vacuum);
    job(() => [vacuum("hall"), heat("bedroom")])();
    stubbed.restore();
    log[Symbol.dispose]();
    job(() => heat("living room"))();
    expect(log.calls.map(({ args }) => args[0])).toEqual(["hall", "bedroom"]);
    expect(touched).toEqual(["hall", "living room"]);
  });

  test("the smoke test passes sound resolvers and names the others, without running a body", async () => {
    expect(await smokeTest({ heat, probe, vacuum, ZONES })).toEqual([
      `${heat.effectName}: zone`,
      `${probe.effectName}: zone`,
    ]);
    const lax = anEffect((name) => void touched.push(name), zone({ exists: () => true }));
    await expect(smokeTest({ lax })).rejects.toThrow("zone accepted a name that does not exist");
    const fussy = anEffect((_name, _degrees) => {}, { ...zone({ known: () => ZONES }), requires: (_name, n) => n > 0 });
    await expect(smokeTest({ fussy })).rejects.toThrow("give the effect sample arguments");
    expect(await smokeTest({ fussy }, { [fussy.effectName]: (name) => [name, 1] })).toHaveLength(1);
    await expect(smokeTest({ vacuum })).rejects.toThrow("exports no effect");
    expect(touched).toEqual([]);
  });

  test.each([() => runUnproved(() => {}), () => stub(heat, () => {}), () => recordCalls(heat)])(
    "a helper is refused inside an entry and where receipts must be signed (%#)",
    (helper) => {
      expect(thrown(job(helper)).code).toBe("effect-not-proved");
      vi.stubEnv("SURETY_PUBLIC_KEYS", "keys");
      expect(thrown(helper).code).toBe("bad-receipt");
    },
  );
});
