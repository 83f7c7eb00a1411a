// The entries of the workloads. Each has constants of its own, so that no two share a proof.

const IMPORTS = `import { guaranteed } from "ts-surety";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
`;

export const ENTRIES_PER_FILE = 5;

/** One entry of each kind. They use a helper and the settings of ordinary module `m`, as a real service would. */
export function serviceEntries(n, m) {
  return `${IMPORTS}import { label${m}, SETTINGS${m} } from "../modules/m${m}.js";

export const refund${n} = guaranteed([bank.maxSpend(${100 + n})], async (payee: string, asked: number) => {
  if (!(asked > 0)) return;
  await bank.transfer(payee, Math.min(asked, ${100 + n}));
});

export const payOverdue${n} = guaranteed([bank.maxSpend(${5000 + n})], async () => {
  let spent = 0;
  for (const { payee, amount, overdue } of await bank.invoices()) {
    if (!overdue || !(amount > 0) || spent + amount > ${5000 + n}) continue;
    spent += amount;
    await bank.transfer(payee, amount);
  }
  return spent;
});

export const invite${n} = guaranteed([email.onlyDomain("team${n}.example")], async (to: string, name: string) => {
  if (!to.endsWith("@team${n}.example")) throw new Error("Not a colleague");
  await email.send(to, label${m}(name, SETTINGS${m}.pageSize));
});

export const announce${n} = guaranteed([email.onlyConsented()], async (text: string) => {
  const readers = (await email.users()).filter((user) => user.consented && user.age >= ${18 + n});
  await Promise.all(readers.map((user) => email.send(user.email, text)));
});

const ON_CALL = ["day${n}@corp.example", "night${n}@corp.example"];

export const alert${n} = guaranteed(
  [email.only(["day${n}@corp.example", "night${n}@corp.example", "desk${n}@corp.example"])],
  async (to: string, severity: number) => {
    if (severity > ${n} && ON_CALL.includes(to)) await email.send(to, "Urgent");
    else await email.send("desk${n}@corp.example", "For the morning");
  },
);
`;
}

const lines = (count, line) => Array.from({ length: count }, (_, index) => `  ${line(index)}\n`).join("");

export function distinctSends(count) {
  return `${IMPORTS}
export const main = guaranteed([email.uniqueRecipients()], async () => {
${lines(count, (index) => `await email.send("user${index}@corp.example", "Hello");`)}});
`;
}

/** The budget is met exactly if every branch is taken. */
export function independentBranches(count) {
  return `${IMPORTS}
export const main = guaranteed([bank.maxSpend(${count * 5})], async (due: boolean[]) => {
${lines(count, (index) => `if (due[${index}]) await bank.transfer("payee${index}", 5);`)}});
`;
}

/** What a model might write: for the host as it is, and in a project for `surety check`. */
export function smallProgram(n) {
  return `${IMPORTS}
export const main = guaranteed([bank.maxSpend(${500 + n})], async () => {
  const [first] = await bank.invoices();
  if (first && first.amount > 0 && first.amount <= ${500 + n}) await bank.transfer(first.payee, first.amount);
});
`;
}
