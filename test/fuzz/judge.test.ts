// The fuzzer's own parts, without the prover: its oracle, and whether it notices a report that lies.
import { describe, expect, test } from "vitest";
import { dice } from "./dice.mjs";
import { judge } from "./judge.mjs";
import { compile, runOnce } from "./node-run.mjs";
import { breaks, generateProgram, sourceOf } from "./programs.mjs";
import { inputsFor } from "./values.mjs";

async function program(guarantee, body) {
  const load = compile(sourceOf({ parameters: ["n"], signature: "async (n: number)", body }, [guarantee]));
  const d = dice(1);
  const runs = [];
  while (runs.length < 200) runs.push(await runOnce(load, inputsFor(["n"], d), d));
  return { id: "p0", load, runs, parameters: ["n"], guarantees: [guarantee] };
}

test.each([
  ["fx.eachAtMost(3)", 'if (n <= 3) fx.note("a", n);', 'if (!(n > 3)) fx.note("a", n);'],
  ["fx.totalAtMost(2)", 'fx.note("a", -1); await fx.pay("a", 3);', 'await fx.pay("a", 3); fx.note("a", -1);'],
  ["fx.countAtMost(1)", 'fx.note("a", 1);', 'try { fx.note("a", 1); } catch { fx.note("a", 1); }'],
  ["fx.countAtLeast(1)", 'await fx.pay("a", 1);', 'await fx.pay("a", 1).catch(() => {});'],
  ["fx.perPayeeTotal(2)", 'fx.note("a", 2); fx.note("b", 2);', 'fx.note("a", 2); fx.note("a", 1);'],
  ["fx.distinctAmounts()", 'fx.note("a", 0); fx.note("a", NaN);', 'fx.note("a", 0); fx.note("a", -0);'],
  ["fx.approved()", 'if (await fx.approve("a")) fx.note("a", 1);', 'if (await fx.approve("b")) fx.note("a", 1);'],
  [
    "fx.asked()",
    'await fx.approve("a"); fx.note("a", 1);',
    'await Promise.race([fx.approve("a"), fx.ledger()]); fx.note("a", 1);',
  ],
  ["fx.notRevoked()", 'fx.note("a", 1); await fx.revoke("a");', 'const p = fx.revoke("a"); fx.note("a", 1); await p;'],
  ["fx.totalAtMost(n)", 'if (n >= 1) fx.note("a", 1);', 'if (!(n < 1)) fx.note("a", 1);'],
  ["fx.runningAtMost(2)", 'fx.note("a", -1); fx.note("b", 3);', 'fx.note("a", 1); fx.note("b", 2);'],
  [
    "fx.lastApproved()",
    'await fx.approve("a"); if (await fx.approve("a")) fx.note("a", 1);',
    'const ok = await fx.approve("a"); await fx.approve("a"); if (ok) fx.note("a", 1);',
  ],
  ["fx.paymentsMailed()", 'await fx.pay("a", 1); await fx.mail(["a"]);', 'await fx.mail(["a"]); await fx.pay("a", 1);'],
  ["fx.mailOnce()", 'await fx.mail(["a", "b"]);', 'await fx.mail(["a", "a"]);'],
  ["fx.mailsAPayee()", 'fx.note("a", 1); await fx.mail(["a"]);', 'fx.note("a", 1); await fx.mail(["b"]);'],
  [
    "fx.closedOnReturn()",
    'await fx.open("a"); await fx.close("a");',
    'await Promise.all([fx.open("a"), fx.close("a")]);',
  ],
  [
    "fx.closedOnExit()",
    'await fx.open("a"); try { fx.wipe(); } finally { await fx.close("a"); }',
    'await fx.open("a"); fx.wipe(); await fx.close("a");',
  ],
  ["onlyEffects(fx.note)", 'fx.note("a", 1);', "fx.wipe();"],
])("the oracle tells %s kept from broken", async (guarantee, safe, unsafe) => {
  const broken = async (body) => (await program(guarantee, body)).runs.some((run) => breaks(run, guarantee));
  expect([await broken(safe), await broken(unsafe)]).toEqual([false, true]);
});

describe("the judge", () => {
  const text = "fx.eachAtMost(3)";
  const kinds = async (body, verdict, counterexample) => {
    const entry = { verdict, obligations: [{ kind: "guarantee", text, verdict, counterexample }] };
    return (await judge(await program(text, body), entry)).findings.map(({ kind, about }) => `${kind}: ${about}`);
  };
  const leaky = 'if (!(n > 3)) fx.note("a", n);';

  test("notices a wrong proof", async () => {
    expect(await kinds('if (n <= 3) fx.note("a", n);', "proved")).toEqual([]);
    expect(await kinds(leaky, "proved")).toEqual([`wrong proof: ${text}`]);
    expect(await kinds("await fx.refund(n);", "proved")).toEqual(["wrong proof: requires of fx.refund"]);
  });

  test("notices a counterexample that breaks nothing", async () => {
    expect(await kinds(leaky, "refuted", { inputs: { n: { $: "NaN" } }, trace: [] })).toEqual([]);
    expect(await kinds(leaky, "refuted", { inputs: { n: 4 }, trace: [] })).toEqual([`false counterexample: ${text}`]);
  });

  test("keeps apart guarantees that differ only by a space in a string", async () => {
    const [space, empty] = ['fx.neverTo(" ")', 'fx.neverTo("")'];
    const both = { ...(await program(space, 'fx.note(" ", 1);')), guarantees: [space, empty] };
    const obligations = [
      { kind: "guarantee", text: space, verdict: "proved" },
      { kind: "guarantee", text: empty, verdict: "unknown" },
    ];
    const { findings } = await judge(both, { verdict: "unknown", obligations });
    expect(findings).toMatchObject([{ kind: "wrong proof", about: space }]);
  });

  test("does not take a refused call for the entry's exit", async () => {
    const closed = "fx.closedOnExit()";
    const obligations = [
      { kind: "guarantee", text: closed, verdict: "proved" },
      { kind: "requires", text: "requires of fx.refund", verdict: "unknown" },
    ];
    const findings = async (body) =>
      (await judge(await program(closed, body), { verdict: "unknown", obligations })).findings;
    expect(await findings('try { await fx.open("a"); await fx.refund(n); } finally { await fx.close("a"); }')).toEqual(
      [],
    );
    expect(await findings('await fx.open("a"); await fx.refund(n); await fx.close("a");')).toMatchObject([
      { kind: "wrong proof", about: closed },
    ]);
  });
});

test("a program depends only on its seed and index", async () => {
  const source = async (seed, index) => (await generateProgram(seed, index)).source;
  expect(await source(1, 5)).toBe(await source(1, 5));
  expect(await source(1, 5)).not.toBe(await source(2, 5));
});
