// Each way in which a proof could say less than it seems to. All the fixtures are proved in one project.
import fs from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { linkToolchain } from "../../scripts/scratch-project.mjs";
import { Project, receiptsIn, tsconfig } from "../build/project.js";

const project = new Project().write({ "package.json": '{ "type": "module" }', "tsconfig.json": tsconfig() });
let entries, receipts;

beforeAll(async () => {
  linkToolchain(project.dir);
  fs.cpSync(`${import.meta.dirname}/fixtures`, project.path("src"), { recursive: true });
  const report = JSON.parse((await project.surety("check", "--json")).stdout);
  expect(report.errors).toEqual([]);
  entries = Object.fromEntries(report.entries.map((entry) => [entry.name, entry]));
  // Only a receipt holds the preflight.
  await project.tspc();
  receipts = ["identifiers", "bundled"].flatMap((file) => receiptsIn(project.read(`out/${file}.js`)));
});

const codeAt = ({ file, line, column }) => {
  const lines = project.read(file).split("\n");
  return lines[line - 1].slice(column - 1);
};
const receiptOf = (name) => receipts.find(({ entry }) => entry.name === name);
const warningsOf = (name) => entries[name].warnings.map(({ kind, message }) => `${kind}: ${message}`);
const obligationsOf = (name, pick) =>
  Object.fromEntries(entries[name].obligations.map((each) => [each.text, pick(each)]));

describe("identifiers", () => {
  const preflightOf = (name) => receiptOf(name).preflight.map(({ effect, word, id }) => `${effect} ${word} ${id}`);

  test.each([
    ["comparedInAList", ["home.heat zone Hall", "home.heat zone study"]],
    ["comparedInASet", ["home.heat zone Hall", "home.heat zone study"]],
    ["comparedInAFilter", ["home.unlock door Front"]],
    ["comparedWithAKey", ["home.unlock door Front"]],
    ["comparedInAProperty", ["home.play speaker Kitchen"]],
    ["selects", ["db.delete table Users", "db.insert table Users", "db.select table Users", "db.update table Users"]],
    ["inSequence", ["home.heat zone hall", "home.lock door front"]],
    ["throughAHelper", ["home.heat zone study"]],
    ["afterAGuardThatThrows", ["home.heat zone hall"]],
    ["overAConstantList", ["home.heat zone hall", "home.heat zone study"]],
    ["inBothBranches", ["home.heat zone hall"]],
    ["inOneBranch", ["home.lock door back"]],
    ["inACatch", ["home.lock door front"]],
  ])("the preflight of %s is %j", (name, expected) => {
    expect(preflightOf(name).sort()).toEqual(expected);
  });

  test.each(["onlyAPrefix", "afterAnEarlyReturn", "inALoop", "onTheWayToAThrow", "mayBeCreated"])(
    "%s has no preflight",
    (name) => {
      expect(preflightOf(name)).toEqual([]);
    },
  );

  test("only a guarantee over a quiet identifier is intent-only, with the layer's reason", () => {
    const reasons = (name) =>
      obligationsOf(name, ({ intentOnly, intentOnlyReasons }) => intentOnly && intentOnlyReasons);
    expect(reasons("cleans")).toEqual({
      'home.onlyRooms(["hall"])': ["The robot skips a room that it has not mapped."],
      "home.minutesAtMost(30)": false,
      'home.onlyZones(["hall"])': false,
    });
    expect(reasons("mails")).toMatchObject({
      'email.onlyDomains(["corp.example"])': ["A mail server may accept an address and bounce it later."],
      "email.atMost(1)": false,
    });
    expect(reasons("fetches")).toMatchObject({
      'http.onlyOrigins(["https://a.example"])': ["A server answers for any path; the status tells."],
      'http.onlyMethods(["GET"])': false,
    });
    expect(JSON.stringify(receiptOf("cleans"))).toContain("The robot skips a room that it has not mapped.");
  });
});

describe("contradictory assumptions", () => {
  test.each([
    ["contradiction", "sensors.never", ["()"]],
    ["secondSite", "sensors.between", ["(99, 98)"]],
    ["twoSites", "sensors.between", ["(99, 98)", "(1, 0)"]],
    ["byItsGuard", "sensors.between", ["(low, high)"]],
    ["siteInALoop", "sensors.between", ["(low, 5)"]],
    ["elementsAtASite", "sensors.series", ["(99, 98)"]],
    ["everyAndSome", "sensors.rows", ["()"]],
    ["everyAndEvery", "sensors.twoPasses", ["()"]],
    ["textAtASite", "sensors.label", ['("H")']],
    ["textTooShort", "sensors.code", ["()"]],
  ])("%s is vacuous, for the ensures of %s", (name, effect, sites) => {
    const { verdict, problems, diagnostics } = entries[name];
    expect(verdict).toBe("vacuous");
    expect(problems.map((problem) => /^.*?\)/.exec(codeAt(problem))[0])).toEqual(sites.map((args) => effect + args));
    expect(problems[0].message).toBe(
      `The \`ensures\` of ${effect} can never hold at this call, so anything at all could be proved of the code after it. Correct the \`ensures\`, or these arguments.`,
    );
    expect(codeAt(diagnostics[0].related[0])).toContain(`effect("${effect}"`);
  });

  test.each(["outOfReach", "soundSite", "soundElements", "soundText"])("%s is proved", (name) => {
    expect(entries[name]).toMatchObject({ verdict: "proved", warnings: [] });
  });

  test("an ensures that only an empty array meets leaves a guarantee over its elements idle", () => {
    expect(entries.noElement).toMatchObject({ verdict: "proved", warnings: [{ kind: "idle" }] });
  });

  test("a completion claim of an entry that never returns is vacuous", () => {
    const message =
      "The entry can never return, so home.heatsSomewhere(20), which is about runs that do, says nothing. Give it a way to finish.";
    expect(entries.neverReturns).toMatchObject({ verdict: "vacuous", problems: [{ message }] });
  });
});

describe("malformed guarantees", () => {
  const STATE_ONE = "State a contract from a trusted layer.";
  const CONSTANT =
    "is not a constant. Give it a literal, a trusted effect, or a `const` that nothing changes. For an argument of the entry, or a setting, write `(order) => [contract(order.total)]`.";
  const OUTSIDE =
    "is declared outside the trusted layers. Move it to a file that the plugin's `trusted` option covers.";
  const MESSAGES = {
    prose: `"heats gently" is prose, which cannot be proved. ${STATE_ONE}`,
    predicate: `A function in the list promises nothing. ${STATE_ONE} For guarantees that depend on the arguments, write \`guaranteed((order) => [contract(order.total)], ...)\`.`,
    uncalled: "home.heatsAtMost is a contract that is never called. Call it with its arguments: home.heatsAtMost(...).",
    bareClaim: "home.bareClaim is a bare claim. Register it with `contract(...)` in a trusted layer, and state that.",
    lookAlike: "{} is not a call of a contract from a trusted layer. State one directly, with constant arguments.",
    variable: `Argument 1 of home.heatsAtMost(limit) ${CONSTANT}`,
    random: `Argument 1 of home.heatsAtMost(Math.random()) ${CONSTANT}`,
    fromAHelper:
      "lenient() comes from a helper outside the trusted layers, which could promise anything. Call the layer's contract directly.",
    builderThrows: "home.broken(-1) does not build a claim from these arguments. Check them against the contract.",
    notAnEffect:
      'unconstrained("home.heat") lists something that is not an effect. List effects of trusted layers only.',
    untrustedContract: `The contract "own.anything" ${OUTSIDE}`,
    untrustedEffect: `The effect "own.effect" ${OUTSIDE}`,
    empty: "No contract is stated. State at least one; `unconstrained(effect)` promises nothing about an effect.",
    computedList: "The list of contracts is computed. Write it as an array literal: `[contract(...)]`.",
    oneBadAmongGood: `"and gently" is prose, which cannot be proved. ${STATE_ONE}`,
    reassignable:
      "`guaranteed` is used as a value here, so its guarantees cannot be tied to one entry. Write `guaranteed([contract(...)], () => { ... })`.",
    "Jobs.field":
      "`@guarantee` is on a field, whose value can be replaced. Make it a method, or initialise the field with `guaranteed([...], fn)`.",
    "Jobs.accessor": "`@guarantee` is on an accessor. Make it a method.",
    Whole: "`@guarantee` is on a class, which has no one entry. Put it on each method.",
  };

  test.each(Object.entries(MESSAGES))("%s", (name, message) => {
    expect(entries[name]).toMatchObject({ verdict: "malformed", problems: [{ message }] });
  });
});

describe("the wrong relation, or an empty one", () => {
  const IDLE = "idle: mail.atMost(1) ranges over no call of mail.send that the entry can make.";
  const loose = (effect) =>
    `unconstrained: Nothing is promised about ${effect}. State a contract over it, or say so with \`unconstrained(...)\`.`;
  const trivial = (text) =>
    `trivial: ${text} would hold of any program at all. Tighten it, or say \`unconstrained(...)\`.`;

  test.each([
    [
      "wrongLayer",
      [
        `${IDLE} The entry calls legacy.sendMail, which nothing constrains: is this the wrong layer's contract?`,
        loose("legacy.sendMail"),
      ],
    ],
    ["unrelated", [`${IDLE} Remove it, or check that it is the one you meant.`]],
    ["deadCall", [`${IDLE} Remove it, or check that it is the one you meant.`]],
    ["absences", []],
    ["waived", []],
    ["onlyNamedAsEarlier", [loose("home.lock")]],
    ["noLimit", [trivial("home.heatsAtMost(Infinity)")]],
    ["noFloor", [trivial("home.heatsAtLeast(0)")]],
    ["alwaysTrue", [trivial("home.heatsSensibly()")]],
    ["emptyPrefix", [trivial('home.zonesStartWith("")')]],
    ["anyState", [trivial("home.lockedOrNot()")]],
    ["excludesNaN", []],
  ])("the warnings of %s", (name, warnings) => {
    expect(entries[name].verdict).toBe("proved");
    expect(warningsOf(name)).toEqual(warnings);
  });

  test.each([
    ["keepsThePolicy", "proved", ["proved"], []],
    ["policyThroughAHelper", "refuted", ["refuted"], []],
    [
      "policyThroughAReExport",
      "refuted",
      ["refuted"],
      ["recommended: The layer of pager.page recommends stating pager.only."],
    ],
    ["policyOutOfReach", "proved", [], []],
  ])("%s is %s", (name, verdict, ofPolicy, warnings) => {
    const policies = entries[name].obligations.filter(({ kind }) => kind === "policy");
    expect(entries[name].verdict).toBe(verdict);
    expect(policies).toMatchObject(ofPolicy.map((each) => ({ text: "pager.atMost(1)", verdict: each })));
    expect(warningsOf(name)).toEqual(warnings);
  });

  test("each guarantee lists the effects that it selects, and each reachable site once", () => {
    expect(obligationsOf("sites", ({ effects, sites, callSites }) => [effects, sites, callSites.map(codeAt)])).toEqual({
      "home.calm()": [["home.heat", "home.unlock"], 2, ["home.heat(zone, 20);", 'home.heat("hall", 18);']],
      'home.neverUnlock("back")': [["home.unlock"], 0, []],
      "home.lockedOnReturn()": [["home.lock"], 1, ['home.lock("front");']],
    });
  });

  test.each([
    ["unrelated", "full"],
    ["partly", "partial"],
    ["noLimit", "none"],
    ["waived", "none"],
  ])("the coverage of %s is %s", (name, coverage) => {
    expect(entries[name].effects).toMatchObject([{ coverage }]);
  });

  test("every kind of claim has a derived sentence", () => {
    expect(obligationsOf("sentences", ({ derived }) => derived)).toEqual({
      'home.onlyZones(["hall", "study"])': 'In every call of home.heat, zone is "hall" or zone is "study"',
      'home.zonesStartWith("h")': 'In every call of home.heat, zone starts with "h"',
      "home.degreesBetween(15, 25)": "In every call of home.heat, degrees is at least 15 and degrees is at most 25",
      "home.heatsAtMost(2)": "The number of calls of home.heat is at most 2, per run",
      "home.heatsAtLeast(1)": "If the entry returns, the number of completed calls of home.heat is at least 1",
      "home.eachZoneAtMost(1)": "For each zone, the number of calls of home.heat is at most 1, per run",
      "home.eachZoneOnce()": "No two calls of home.heat have the same zone, per run",
      "home.heatsSomewhere(20)":
        "If the entry returns, then in some completed call of home.heat, degrees is at least 20",
      "home.locksAndOpensOne()":
        "If the entry returns, a completed call of home.lock and one of home.unlock have the same name",
      'home.neverUnlock("back")': 'There is no call of home.unlock where target is "back"',
      "home.locksFirst()": "Every call of home.heat comes after the return of a call of home.lock",
      "home.noHeatOnceOpen()": "No call of home.heat comes after the start of a call of home.unlock",
      "home.lockedOnReturn()":
        "When the entry returns, for each key of home.locked that this run writes, isLocked is true",
      'home.onlySpeaker("kitchen")': 'In every call of home.play, speaker is "kitchen"',
      "home.songsAtMost(3)": "The number of items in the calls of home.play is at most 3, per run",
      "home.minutesAtMost(30)": "The sum of minutes over the calls of home.vacuum is at most 30, per run",
      "home.calm()": "The number of calls of home.heat is at most 5, per run. There is no call of home.unlock",
      "unconstrained(home.dim)": "Nothing is promised about home.dim",
      "onlyEffects(home.lock, home.heat, home.dim)": "Calls no effect but home.lock, home.heat and home.dim",
      "requires of home.dim": "In every call of home.dim, level is at least 0 and level is at most 1",
    });
  });

  test("the derived sentence stands beside the author's, or in its place", () => {
    expect(entries.alwaysTrue.obligations).toMatchObject([
      { says: "Heats sensibly", derived: "In every call of home.heat, anything goes" },
    ]);
    expect(entries.partly.obligations).toMatchObject([
      { says: 'There is no call of home.unlock where target is "back"' },
    ]);
  });
});
