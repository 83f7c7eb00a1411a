// Generated programs. Guarantees are fitted to what Node was seen to do: the tightest that always held, and the ones
// that were broken most rarely. So each is right or only just wrong, and a wrong one comes with the run that shows it.
import { format } from "prettier";
import { dice } from "./dice.mjs";
import { expandProgram } from "./expand.mjs";
import { claimOf, compile, runOnce } from "./node-run.mjs";
import { inputsFor, literal } from "./values.mjs";

const RUNS = 200;
const MIN_LINES = 5;
const MAX_LINES = 25;

export function sourceOf({ prelude = "", parameters = [], signature, body }, guarantees) {
  const isRelative = parameters.some((name) => guarantees.some((text) => new RegExp(`[([ ]${name}\\b`).test(text)));
  const imports = ["guaranteed", "onlyEffects", "unconstrained"].filter(
    (name) => name === "guaranteed" || guarantees.some((text) => text.startsWith(name)),
  );
  return `import { ${imports.join(", ")} } from "ts-surety";
import * as fx from "../trusted/layer.js";
${prelude}
export const entry = guaranteed(${isRelative ? `(${parameters}) => ` : ""}[${guarantees.join(", ")}], ${signature} => {
${body}
});
`;
}

const claims = new Map();

export function breaks(run, guarantee) {
  if (!claims.has(guarantee)) claims.set(guarantee, claimOf(guarantee));
  try {
    return !claims.get(guarantee)(run.inputs).holds(run);
  } catch {
    // A predicate that throws has not been met.
    return true;
  }
}

/** Families of guarantees. Within one, each is weaker than the one before. */
function families(body, runs, d) {
  const spends = runs.flatMap(({ calls }) => calls.filter(({ effect }) => /pay|note/.test(effect.effectName)));
  const amounts = [...new Set(spends.map(({ args }) => args[1]))].filter(Number.isFinite).map((amount) => amount + 0);
  const payees = [...new Set(spends.map(({ args }) => args[0]))].filter((to) => typeof to === "string");
  const uses = (pattern) => pattern.test(body);
  const ladder = (name, limits) => limits.map((limit) => `fx.${name}(${literal(limit)})`);
  const single = (...names) => names.map((name) => [`fx.${name}()`]);
  const each = (name, values) => values.map((value) => ladder(name, [value]));

  const counts = [0, 1, 2, 3, 4, 5, 6, 7, 8];
  const sizes = [0, 0.3, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 20, 25];
  const floors = [5, 4, 3, 2, 1, 0.5, 0, -1];
  const seen = (values) => (values.length > 0 ? d.list(2, () => d.pick(values)) : []);
  const effects = [...new Set(body.match(/fx\.[a-z]+(?=\()/g))];
  return [
    ...(uses(/fx\.(pay|note)/)
      ? [
          ...["countAtMost", "countAtMost", "perPayeeCount", "shortNames", "fewAndSmall"].map((name) =>
            ladder(name, counts),
          ),
          ...["totalAtMost", "totalAtMost", "eachAtMost", "eachAtMost", "noneAbove", "perPayeeTotal"].map((name) =>
            ladder(name, sizes),
          ),
          ladder("countAtLeast", [4, 3, 2, 1]),
          ladder("totalAtLeast", floors),
          ladder("eachAtLeast", floors),
          ladder("onlyTo", [["a"], ["a", "b"], ["a", "b", "c", "ab", ""]]),
          ...each("neverAmount", [...seen(amounts), d.pick(sizes)]),
          ...each("someAmount", seen(amounts).slice(1)),
          ...each("neverTo", seen(payees)),
          ...each("reaches", seen(payees).slice(1)),
          ...single("whole", "finite", "neverNaN", "neverMinusZero", "distinctAmounts", "distinctPayees", "lowerCase"),
        ]
      : single("silent")),
    // These are listed several times, to weigh as much as the many above.
    ...d
      .list(10, () => [
        ...(uses(/fx\.approve/) ? single("approved", "asked") : []),
        ...(uses(/fx\.rows/) ? single("fromRows") : []),
        ...(uses(/fx\.revoke/) ? single("notRevoked", "notAfterRevoke") : []),
        ...(uses(/fx\.mail/)
          ? [ladder("mailAtMost", counts), ...single("mailOnce", "mailsAPayee"), ...each("neverMail", ["a"])]
          : []),
        ...(uses(/fx\.(open|latch)/)
          ? [...single("closedOnReturn", "closedOnExit"), ...each("doorClosed", ["a"])]
          : []),
      ])
      .flat(),
    [`onlyEffects(${effects.slice(1).join(", ")})`, `onlyEffects(${effects.join(", ")})`],
  ];
}

/** The same for limits that depend on the run. */
function relativeFamilies({ body, parameters }) {
  const given = (name, ...texts) =>
    parameters.includes(name) ? texts.map((text) => [text].flat().map((each) => `fx.${each}`)) : [];
  const using = (effect, ...names) => (body.includes(`fx.${effect}(`) ? names.map((name) => [`fx.${name}()`]) : []);
  const ladder = (name, limits) => limits.map((limit) => `fx.${name}(${limit})`);
  const ofResults = [
    ...using("credit", "withinCredit", "withinLatestCredit"),
    ...using("approve", "lastApproved", "approvalsPaid"),
    ...using("mail", "paymentsMailed"),
    ...using("rows", "rowsPaid"),
  ];
  return [
    ...["n", "m"].flatMap((n) =>
      given(
        n,
        [`totalAtMost(${n})`, `totalAtMost(${n} + 1)`],
        `countAtMost(${n})`,
        `eachAtMost(${n})`,
        `runningAtMost(${n})`,
      ),
    ),
    ...["names", "xs", "items"].flatMap((list) =>
      given(list, [`countAtMost(${list}.length - 1)`, `countAtMost(${list}.length)`], `countAtLeast(${list}.length)`),
    ),
    ...given("names", "onlyTo(names)"),
    ...given("items", "onlyTo(items.map((row) => row.id))"),
    ...given("xs", "totalAtMost(xs.reduce((sum, x) => sum + x, 0))"),
    ...given("s", "onlyTo([s])"),
    ...given("left", "totalAtMost(left.value)"),
    ladder("runningAtMost", [0, 1, 2, 3, 5, 10, 15]),
    ladder("payeeRunningAtLeast", [2, 1, 0]),
    ladder("totalReaches", [3, 2, 1]),
    ["fx.distinctTotals()"],
    ...ofResults,
    ...ofResults,
    ...ofResults,
  ];
}

/** The tightest of a family that always held, and the one before it. */
function fit(family, runs) {
  const tightest = family.findIndex((text) => !runs.some((run) => breaks(run, text)));
  const text = family.at(tightest < 0 ? -1 : tightest - 1);
  const broken = tightest === 0 ? undefined : { text, times: runs.filter((run) => breaks(run, text)).length };
  return { held: family[tightest], broken };
}

function fitGuarantees(families, runs, d) {
  const fits = new Map();
  for (const family of families) if (!fits.has(`${family}`)) fits.set(`${family}`, fit(family, runs));
  const held = families.flatMap((family) => fits.get(`${family}`).held ?? []);
  const broken = families.flatMap((family) => fits.get(`${family}`).broken ?? []);
  const some = (count, options) => (options.length > 0 ? d.list(count, () => d.pick(options)) : []);
  if (d.chance(0.5)) return [...new Set(some(1 + d.below(2), held))];
  const byRarity = broken.sort((a, b) => a.times - b.times).map(({ text }) => text);
  return [...new Set([...some(3, byRarity.slice(0, 5)), ...some(2, byRarity), ...some(1, held)])];
}

/** The program with this index: `{ id, source, parameters, load, runs, guarantees, outsideState }`. */
export async function generateProgram(seed, index, isRelative = false) {
  const d = dice(seed, index);
  for (;;) {
    const parts = expandProgram(d, isRelative);
    const draft = await format(sourceOf(parts, []), { parser: "typescript", printWidth: 120 });
    const lines = draft.trim().split("\n").length - 2;
    if (lines < MIN_LINES || lines > MAX_LINES) continue;

    const load = compile(draft);
    const runs = [];
    while (runs.length < RUNS && !runs.includes(undefined))
      runs.push(await runOnce(load, inputsFor(parts.parameters, d), d));
    if (runs.includes(undefined) || runs.every(({ calls }) => calls.length === 0)) continue;

    const guarantees = fitGuarantees(isRelative ? relativeFamilies(parts) : families(parts.body, runs, d), runs, d);
    if (guarantees.length === 0) continue;
    const stated = d.chance(0.05) ? [...guarantees, "unconstrained(fx.approve)"] : guarantees;
    const source = await format(sourceOf(parts, stated), { parser: "typescript", printWidth: 120 });
    const outsideState = /\b(level|config|fees)\b/.test(parts.body);
    return { id: `p${index}`, source, parameters: parts.parameters, load, runs, guarantees: stated, outsideState };
  }
}
