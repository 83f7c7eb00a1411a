import { expect, test } from "vitest";
import { adopt, calls, contract, effect, scope, state } from "../../runtime/index.js";
import { EVALUATING } from "../../runtime/mark-format.js";
import { runUnproved } from "../../runtime/testing/index.js";

/** Evaluates a module as a dev server does, with the plugin's marks at both ends. */
function evaluate(module, body) {
  globalThis[EVALUATING](module, true);
  try {
    return body();
  } finally {
    globalThis[EVALUATING](module, false);
  }
}

function layer(version) {
  const door = state("door", "locked");
  const pay = effect("pay", () => version);
  return {
    pay,
    once: contract("once", () => calls(pay).count().atMost(1)),
    unlock: effect("unlock", () => {}, { sets: () => door.set("front", "open") }),
    leavesLocked: contract("leavesLocked", () => door.onReturn((value) => value === "locked")),
    client: adopt("client", { orders: { get: () => version } }),
    within: scope("within", (work) => work()),
  };
}

const [first, second] = [1, 2].map((version) => evaluate("bank", () => layer(version)));

test("a layer that is evaluated again takes its names again, and both copies run", () => {
  for (const [copy, version] of [
    [first, 1],
    [second, 2],
    [first, 1],
  ]) {
    const job = () => copy.within(() => [copy.pay(), copy.client.orders.get()]);
    expect(runUnproved(job, [copy.once()])).toEqual([version, version]);
  }
});

test("a contract of one copy holds the effects of the other", () => {
  expect(() => runUnproved(() => [first.pay(), second.pay()], [first.once()])).toThrow("would break once()");
  expect(() => runUnproved(() => second.unlock(), [first.leavesLocked()])).toThrow('door may be "open"');
});

test.each([
  ["by another layer", () => evaluate("shop", () => effect("pay", () => {}))],
  ["by a module with no marks", () => effect("pay", () => {})],
  ["as a scope", () => evaluate("shop", () => scope("within", () => {}))],
  ["as a client", () => evaluate("shop", () => adopt("client", {}))],
  ["in one evaluation", () => evaluate("mail", () => [1, 2].map(() => effect("send", () => {})))],
  ["as a client's method", () => [effect("crm.get", () => {}), adopt("crm", { get() {} }).get]],
])("a name that is declared twice %s is still an error", (_, declare) => {
  expect(declare).toThrow("is declared twice");
});
