// Runs a program in Node twice, with only the secret changed, and compares the mail.
import { setImmediate as microtasksDone } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import ts from "typescript";

/** The first two decide alike, since they have one length and one first letter. */
const SECRETS = ["Ωαβγδ", "Ωεζηθ", "ψ"];

// Programs leave tasks behind that throw.
process.on("unhandledRejection", () => {});

/** What two runs share. An effect takes as long in both, and may depend only on what its layer was handed. */
function circumstances(d) {
  const delays = Object.fromEntries(["mail", "notes", "pay", "people", "vault"].map((name) => [name, d.below(4)]));
  const [isNotesPicky, isChargeRefused, flag] = d.list(3, () => d.chance(0.5));
  return { delays, isNotesPicky, isChargeRefused, args: [d.pick(["n", "a long name"]), flag] };
}

function layers({ delays, isNotesPicky, isChargeRefused }, { key, phone }, sent, store) {
  const fail = (text) => Promise.reject(new Error(`Refused: ${text}`));
  const all = {
    mail: { send: (...args) => void sent.push(args) },
    notes: {
      load: () => store.saved,
      save: (_, text) => (isNotesPicky && text.length > 3 ? fail(text) : void (store.saved = text)),
    },
    pay: { charge: (apiKey) => (isChargeRefused ? fail(apiKey) : { id: "receipt" }) },
    people: { all: () => [{ name: "Ann", email: "ann@example.com", phone }] },
    vault: { read: (name) => (name === "region" ? "eu" : key) },
  };
  const delayed =
    (layer, act) =>
    async (...args) => {
      const result = act(...args);
      for (let turn = 0; turn < delays[layer]; turn++) await null;
      return result;
    };
  return (layer) => Object.fromEntries(Object.entries(all[layer]).map(([name, act]) => [name, delayed(layer, act)]));
}

/** The entry runs twice in one module, since what it keeps there outlives a run. What a layer keeps is not covered. */
async function run(evaluate, shared, secrets) {
  const [sent, exports, store] = [[], {}, {}];
  const layer = layers(shared, secrets, sent, store);
  evaluate(exports, (path) => {
    if (path === "ts-surety") return { guaranteed: (_, entry) => entry };
    const name = /(\w+)\.js$/.exec(path)[1];
    return name === "rules" ? new Proxy({ __esModule: true }, { get: () => () => {} }) : layer(name);
  });
  for (let round = 0; round < 2; round++) {
    store.saved = "";
    try {
      await exports.entry(...shared.args);
    } catch {
      return { sent: [...sent], isCutShort: true };
    }
    await microtasksDone();
  }
  return { sent, isCutShort: false };
}

/** A run that throws may stop short. */
function agree(...runs) {
  const length = Math.min(...runs.map(({ sent, isCutShort }) => (isCutShort ? sent.length : Infinity)));
  return isDeepStrictEqual(...runs.map(({ sent }) => sent.slice(0, length)));
}

/** The mail of two runs that tell the secrets apart, if the dice find any. */
export async function difference({ source, claim }, d, tries) {
  const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS };
  const evaluate = new Function("exports", "require", ts.transpileModule(source, { compilerOptions }).outputText);
  const withSecret = (secret) => ({ key: "ΩΩ", phone: "ΩΩ", [claim.source === "vault" ? "key" : "phone"]: secret });
  for (let attempt = 0; attempt < tries; attempt++) {
    const shared = circumstances(d);
    const first = await run(evaluate, shared, withSecret(SECRETS[0]));
    for (const secret of SECRETS.slice(1, claim.isIndependence ? undefined : 2)) {
      const second = await run(evaluate, shared, withSecret(secret));
      if (!agree(first, second)) return [first.sent, second.sent];
    }
  }
  return undefined;
}
