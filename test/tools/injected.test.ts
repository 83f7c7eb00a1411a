import { expect, test } from "vitest";
import { Project, receiptsIn } from "../build/project.js";

const SERVICE = `import { guarantee, guaranteed } from "ts-surety";
import * as bank from "./trusted/bank.js";

export class Billing {
  constructor(private readonly pay: typeof bank.pay) {}
  @guarantee(bank.maxSpend(10))
  small() { this.pay(10); }
  @guarantee(bank.maxSpend(10))
  large() { this.pay(11); }
}
export const tip = guaranteed([bank.maxSpend(5)], (pay: typeof bank.pay) => pay(5));
export const overtip = guaranteed([bank.maxSpend(5)], (pay: typeof bank.pay) => pay(6));
`;

test("an injected effect is proved as that effect, and the runtime refuses anything else", async () => {
  const project = Project.bank({ "src/service.ts": SERVICE });
  const errors = (await project.tspc()).output.match(/TS\d+: \S+/g);
  expect(errors).toEqual(["TS990001: Billing.large", "TS990001: overtip"]);
  expect(receiptsIn(project.read("out/service.js")).map(({ entry }) => entry.name)).toEqual(["Billing.small", "tip"]);

  const script = `import { Billing, tip } from "./out/service.js";
    import * as bank from "./out/trusted/bank.js";
    const lookalike = Object.assign(() => console.log("ran"), { effectName: "bank.pay" });
    for (const pay of [bank.pay, bank.close, lookalike])
      for (const run of [() => new Billing(pay).small(), () => tip(pay)])
        try { run(); } catch ({ code }) { console.log(code); }`;
  const output = `paid 10\npaid 5\n${"argument\n".repeat(4)}`;
  expect(await project.node("--input-type=module", "-e", script)).toMatchObject({ status: 0, output });
});
