import { generateKeyPairSync, sign } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import {
  calls,
  contract,
  effect,
  guaranteed,
  onlyEffects,
  policyFor,
  state,
  unconstrained,
} from "../../runtime/index.js";
import { encodeReceipt, signedBytes } from "../../runtime/receipt.js";
import { anEffect, entry, fresh, receiptFor, stating, T, thrown } from "./support.js";

const paid = [];
const pay = effect("pay", async (amount) => void paid.push(amount), { requires: (amount) => amount >= 0 });
const tick = effect("tick", () => 1);
const maxSpend = contract(
  "maxSpend",
  (limit) =>
    calls(pay)
      .sum((n) => n)
      .atMost(limit),
  {
    says: (limit) => `Spends at most ${limit}`,
  },
);
const free = [unconstrained(pay, tick)];

afterEach(() => {
  paid.length = 0;
  vi.unstubAllEnvs();
});

describe("receipts", () => {
  test("without one, the body never starts", async () => {
    const body = vi.fn();
    expect(thrown(guaranteed(free, () => body())).code).toBe("no-receipt");
    await expect(guaranteed(free, async () => body())()).rejects.toMatchObject({ code: "no-receipt" });
    expect(body).not.toHaveBeenCalled();
  });

  test("an effect outside a run throws, or rejects if it is async", async () => {
    expect(thrown(tick).code).toBe("no-receipt");
    await expect(pay(1)).rejects.toMatchObject({ code: "no-receipt" });
  });

  const good = receiptFor([maxSpend(5)], [pay]);
  test.each([
    ["another argument", [maxSpend(6)], good, "proves maxSpend(5), but the entry states maxSpend(6). Rebuild."],
    ["a contract more", [maxSpend(5), ...free], good, "but the entry states"],
    ["a contract fewer", [maxSpend(5)], receiptFor([maxSpend(5), ...free], []), "proves maxSpend(5), unconstrained("],
    ["a newer version", [maxSpend(5)], { version: 3 }, "has version 3"],
    ["a missing field", [maxSpend(5)], { ...good, effects: undefined }, "is damaged"],
    ["no preflight", [maxSpend(5)], { ...good, preflight: undefined }, "is damaged"],
    ["no object", [maxSpend(5)], null, "is damaged"],
  ])("%s is a bad receipt", (_name, contracts, receipt, message) => {
    const error = thrown(guaranteed(contracts, () => {}, encodeReceipt(receipt)));
    expect([error.code, error.message]).toEqual(["bad-receipt", expect.stringContaining(message)]);
  });

  test("the order of keys does not matter, and a later change to an argument does not reach the monitor", async () => {
    const within = contract(fresh(), (range) => calls(pay).every((n) => n <= range.high));
    const range = { low: 0, high: 1 };
    const job = guaranteed(
      [within(range)],
      async () => pay(2),
      JSON.stringify(receiptFor([within({ high: 1, low: 0 })], [pay])),
    );
    range.high = 9;
    await expect(job()).rejects.toMatchObject({ code: "guarantee" });
  });

  test("an effect that the receipt does not list is refused", () => {
    expect(thrown(entry(free, [pay], () => tick())).code).toBe("effect-not-proved");
  });

  test("names are unique", () => {
    expect(() => effect("pay", () => {})).toThrow('The effect "pay" is declared twice');
    expect(() => contract("maxSpend", () => {})).toThrow('The contract "maxSpend" is declared twice');
    expect(() => contract("onlyEffects", () => {})).toThrow("declared twice");
  });

  test("only a real contract can be guaranteed", () => {
    expect(() => guaranteed([maxSpend], () => {})).toThrow("Call it with its arguments");
    expect(() => guaranteed([{}], () => {})).toThrow(TypeError);
    expect(() => guaranteed([], () => {})).toThrow("needs a list of contracts");
  });
});

describe("signed receipts", () => {
  const [ours, theirs] = [0, 1].map(() => generateKeyPairSync("ed25519"));
  const pem = ({ publicKey }) => publicKey.export({ type: "spki", format: "pem" });
  const plain = receiptFor(free, [tick]);
  const signed = { ...plain, signature: sign(null, signedBytes(plain), ours.privateKey).toString("base64") };
  const job = (receipt) => guaranteed(free, () => tick(), encodeReceipt(receipt));

  test("any listed key will do, with CRLF too, and the setting is read at each run", () => {
    const run = job(signed);
    vi.stubEnv("SURETY_PUBLIC_KEYS", (pem(theirs) + pem(ours)).replaceAll("\n", "\r\n"));
    expect(run()).toBe(1);
    vi.stubEnv("SURETY_PUBLIC_KEYS", pem(theirs));
    expect(thrown(run).code).toBe("bad-receipt");
  });

  test.each([
    ["unsigned", plain, pem(ours), "is not signed. Build"],
    ["changed", { ...signed, effects: receiptFor(free, [tick, pay]).effects }, pem(ours), "has changed since"],
    ["garbled", { ...signed, signature: "!" }, pem(ours), "has changed since"],
    ["under an empty setting", signed, "", "must hold one or more"],
    ["under a private key", signed, ours.privateKey.export({ type: "pkcs8", format: "pem" }), "must hold one or more"],
    ["under another kind of key", signed, pem(generateKeyPairSync("x25519")), "must hold one or more"],
  ])("%s is refused", (_name, receipt, keys, message) => {
    vi.stubEnv("SURETY_PUBLIC_KEYS", keys);
    const error = thrown(job(receipt));
    expect([error.code, error.message]).toEqual(["bad-receipt", expect.stringContaining(message)]);
    expect(error.message).not.toContain("BEGIN");
  });
});

describe("runs", () => {
  test("a refusal names the guarantee, and the run stays failed though it is caught", async () => {
    let later;
    const error = await entry([maxSpend(5)], [pay], async () => {
      await pay(3);
      await pay(3).catch(() => {});
      later = await pay(1).catch((refusal) => refusal.code);
    })().catch((refusal) => refusal);
    expect(error.message).toBe('job would break maxSpend(5): "Spends at most 5 per run". pay was refused: total 6.');
    expect([error.call, later, paid]).toEqual([{ effect: "pay", args: [3] }, "guarantee", [3]]);
    expect(Object.keys(error)).not.toContain("call");
  });

  test("a call that fails requires does not count, and can be caught", async () => {
    const job = entry([maxSpend(5)], [pay], async () => [await pay(-9).catch((e) => e.code), await pay(5)]);
    expect(await job()).toEqual(["requires", undefined]);
    expect(paid).toEqual([5]);
  });

  test("a call with arguments of the wrong type counts", async () => {
    const job = entry([maxSpend(5)], [[pay, T.tuple(T.literal(1))]], async () => {
      expect(await pay(5).catch((e) => e.code)).toBe("argument");
      await pay(1);
    });
    await expect(job()).rejects.toMatchObject({ code: "guarantee" });
    expect(paid).toEqual([]);
  });

  test("200 concurrent runs keep their own totals", async () => {
    const job = entry([maxSpend(2)], [pay], async (id) => {
      await pay(1);
      await sleep(id % 5);
      await pay(id % 2 ? 2 : 1);
    });
    const results = await Promise.allSettled(Array.from({ length: 200 }, (_, id) => job(id)));
    expect(results.map(({ status }) => status)).toEqual(results.map((_, id) => (id % 2 ? "rejected" : "fulfilled")));
  });

  test("a call after the entry has settled is refused, through a nested entry too", async () => {
    const inner = entry(free, [pay], async () => pay(1));
    let late;
    entry(free, [pay], () => void (late = Promise.allSettled([sleep(1).then(() => pay(1)), sleep(1).then(inner)])))();
    expect((await late).map(({ reason }) => reason.code)).toEqual(["run-ended", "run-ended"]);
  });

  test("a plain function that returns a promise keeps its run open", async () => {
    expect(await entry(free, [tick], () => sleep(1).then(tick))()).toBe(1);
  });

  test("a nested entry's calls count for the enclosing run, and need its receipt", async () => {
    const inner = entry([maxSpend(3)], [pay], async () => pay(3));
    await expect(entry([maxSpend(5)], [pay], async () => [await inner(), await inner()])()).rejects.toThrow(
      "maxSpend(5)",
    );
    await expect(entry(free, [tick], async () => inner())()).rejects.toMatchObject({ code: "effect-not-proved" });
    expect(paid).toEqual([3]);
  });

  test("a nested entry's broken guarantee fails the enclosing run", async () => {
    const inner = entry([maxSpend(1)], [pay], async () => pay(3));
    await expect(entry(free, [pay], async () => inner().catch(() => {}))()).rejects.toThrow("maxSpend(1)");
  });

  test("no code of a layer can call an effect", async () => {
    const composite = anEffect(async () => sleep(1).then(tick));
    const sly = anEffect(() => {}, { requires: () => tick() });
    await expect(entry(free, [composite, tick], async () => composite())()).rejects.toMatchObject({
      code: "no-receipt",
    });
    expect(thrown(entry(free, [sly, tick], () => sly())).code).toBe("requires");
  });

  test("onlyEffects is monitored, whatever the receipt lists", async () => {
    expect(entry([onlyEffects(tick)], [tick], () => tick())()).toBe(1);
    expect(thrown(entry([onlyEffects(pay)], [tick], () => tick())).code).toBe("guarantee");
  });

  test("a layer's required policy is monitored, even one declared after the first run", () => {
    const page = anEffect(() => {});
    const job = entry(free, [page], () => [page(), page()]);
    job();
    policyFor(page, { required: [stating(calls(page).count().atMost(1))] });
    expect(thrown(job).code).toBe("guarantee");
  });

  test("a policy declared during a run cannot be dodged", () => {
    const page = anEffect(() => {});
    const job = entry(free, [page], () => [policyFor(page, { required: [stating(calls(page).none())] }), page()]);
    expect(thrown(job).code).toBe("effect-not-proved");
  });

  test("a state left wrong by a throw is reported with the throw as its cause", () => {
    const locked = state("locked", true);
    const unlock = anEffect(() => {}, { sets: (door) => locked.set(door, false) });
    const cause = new Error("own");
    const error = thrown(
      entry([stating(locked.onExit((is) => is))], [unlock], () => {
        unlock("front");
        throw cause;
      }),
    );
    expect(error.message).toContain('When it threw, locked may be false for "front".');
    expect(error.cause).toBe(cause);
  });

  test("a parameter or field typed as an effect must be that effect", () => {
    const type = { kind: "effect", name: "tick" };
    const either = T.union({ kind: "undefined" }, type, { kind: "effect", name: "other" });
    const injected = { params: T.tuple(either, T.object({ all: T.array(type) })), self: T.object({ send: type }) };
    const job = entry(free, [tick], () => "ran", { injected });
    const fake = Object.assign(() => {}, { effectName: "tick" });
    expect(job.call({ send: tick }, tick, { all: [tick], more: fake }, fake)).toBe("ran");
    expect(job.call({ send: tick }, undefined, { all: [] })).toBe("ran");
    for (const [self, ...args] of [
      [{ send: fake }],
      [{ send: { call() {} } }],
      [{ send: tick }, pay],
      [{ send: tick }, tick, { all: [tick, fake] }],
    ]) {
      expect(thrown(() => job.call(self, ...args)).code).toBe("argument");
    }
  });
});

describe("results", () => {
  test.each([
    ["fails ensures", async () => -1],
    ["is not plain data", async () => () => {}],
  ])("a call whose result %s threw, so nothing can come after it", async (_name, body) => {
    const read = anEffect(body, { ensures: (n) => n !== -1 });
    const job = entry([stating(calls(pay).after(read))], [read, pay], async () => {
      expect(await read().catch((e) => e.code)).toBe("ensures");
      await pay(1);
    });
    await expect(job()).rejects.toMatchObject({ code: "guarantee" });
  });

  test("the body, the caller and the claims each have their own copy", async () => {
    const rows = [1];
    const read = anEffect(async (query) => ((query.table = "changed"), rows));
    const known = stating(
      calls(pay).after(read, ([n], { args, result }) => args[0].table === "t" && result.includes(n)),
    );
    const job = entry([known], [read, pay], async (amount) => {
      const query = { table: "t" };
      const mine = await read(query);
      expect([query, mine === rows]).toEqual([{ table: "t" }, false]);
      mine.push(2);
      rows[1] = 3;
      await pay(amount).finally(() => rows.pop());
    });
    await job(1);
    await expect(job(2)).rejects.toMatchObject({ code: "guarantee" });
    await expect(job(3)).rejects.toMatchObject({ code: "guarantee" });
  });
});
