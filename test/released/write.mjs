// Has a release write the fixtures' outputs: node test/released/write.mjs BUILT_CHECKOUT
// Those in the repository were written by 8f63060. Never write them again with a later one: add a folder beside them.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { link, ROOT, TSPC } from "../../scripts/scratch-project.mjs";

const release = path.resolve(process.argv[2]);
const cli = path.join(release, "dist/cli.cjs");
const fixtures = path.join(import.meta.dirname, "fixtures");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "surety-released-"));
const at = (file) => path.join(scratch, file);
const copy = (from, to, filter) => fs.cpSync(from, to, { recursive: true, filter });
const node = (folder, args, env) =>
  execFileSync(process.execPath, args, { cwd: at(folder), env: { ...process.env, ...env }, stdio: "inherit" });

copy(fixtures, scratch, (file) => !/(\blib|\.jsonl|\.pem)$/.test(file));
link(release, at("node_modules/ts-surety"));
link(path.join(ROOT, "node_modules/typescript"), at("node_modules/typescript"));

node("fees", [TSPC]);
fs.rmSync(at("fees/lib/surety.intoto.json"));

// The application is built against a stand-in with the release's types, so that the fixtures need not hold its code.
copy(at("fees"), at("app/node_modules/fees"), (file) => path.basename(file) !== "src");
copy(at("runtime"), at("app/node_modules/ts-surety"));
copy(path.join(release, "dist/runtime"), at("app/node_modules/ts-surety/runtime"), (file) => !/\.c?js$/.test(file));
const config = fs.readFileSync(at("app/tsconfig.json"), "utf8");
fs.writeFileSync(at("app/tsconfig.json"), config.replace("ts-surety/transformer", `${release}/dist/transformer.cjs`));
node(".", [cli, "keygen"]);
node("app", [TSPC], { SURETY_SIGNING_KEY: fs.readFileSync(at("surety.private.pem"), "utf8") });

const { payload } = JSON.parse(fs.readFileSync(at("app/lib/surety.intoto.json"), "utf8"));
const { digests } = JSON.parse(Buffer.from(payload, "base64")).predicate.receipts[0];
const guarantees = [{ name: "bank.maxSpend", args: [500] }];
const policy = {
  version: 1,
  entries: [{ name: "payRent", file: "src/jobs.ts", guarantees }],
  effects: [{ name: "bank.pay", guarantees }],
  layers: { "src/trusted/bank.ts": digests["src/trusted/bank.ts"] },
  forbidEffects: ["bank.close"],
  refuseWarnings: true,
  refuseAssumptions: ["left-pad"],
};
fs.writeFileSync(at("app/policy.json"), `${JSON.stringify(policy, null, 2)}\n`);
node("app", [cli, "verify", "lib", "--key", "../surety.public.pem", "--policy", "policy.json"]);

const server = spawn(process.execPath, [cli, "approve", "--port", "0", "--dir", at("programs")]);
let printed = "";
while (!printed.includes("Log: ")) printed += (await once(server.stdout, "data"))[0];
const [page, submit] = printed.match(/http:\S+/g);
const { createHost, remoteApprover } = createRequire(cli)("./host.cjs");
const host = createHost({ project: at("programs") });
const run = (options) =>
  host.run({ source: "door.ring();", guarantees: ["door.atMost(1)"] }, { approve: remoteApprover(submit, options) });
for (const decision of ["approved", "rejected", undefined]) {
  const { id } = (await run({ wait: false })).approval;
  if (!decision) break;
  await fetch(`${new URL(page).origin}/api/requests/${id}/decision`, {
    method: "POST",
    headers: { authorization: `Bearer ${new URL(page).hash.slice(1)}` },
    body: JSON.stringify({ decision, note: `It is ${decision}.` }),
  });
  await run({ id });
}
await host.close();
server.kill();

for (const file of ["fees/lib", "app/lib", "app/policy.json", "surety.public.pem", "programs/approvals.jsonl"])
  copy(at(file), path.join(fixtures, file));
fs.rmSync(scratch, { recursive: true });
