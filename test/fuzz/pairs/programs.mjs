// Generates programs that read a secret and send mail, over the layers of test/flows.
// They decide on a secret only by its length and first letter, so that a pair can be made to decide alike.

const IMPORTS = ["mail", "notes", "pay", "people", "rules", "vault"]
  .map((name) => `import * as ${name} from "../trusted/${name}.js";`)
  .join("\n");

const PRELUDE = `let cached = "none";
class Box {
  constructor(private held: string) {}
  put(text: string): void { this.held = text; }
  get value(): string { return this.held; }
}
const same = <T>(value: T): T => value;
const second = (_first: string, text: string): string => text;
const fill = (record: { x: string }, text: string): void => { record.x = text; };
const demand = (isSo: boolean, text: string): void => { if (!isSo) throw new Error(text); };`;

const LOCALS = `let a = "a", b = "b";
const o = { x: "x", y: "y" }, q = { x: "u", y: "v" };
let p = q;
const list: string[] = ["l"], other: string[] = [];
const table = new Map<string, string>();
const box = new Box("box");
let later = (): string => "later";`;

/** `isIndependence` says how two runs are compared, and `source` what differs in them. */
export const CLAIMS = [
  { name: "noSecretInMail", source: "vault", isIndependence: false },
  { name: "mailIgnoresSecrets", source: "vault", isIndependence: true },
  { name: "mailIgnoresSecrets", source: "vault", isIndependence: true },
  { name: "noPhoneInMail", source: "phone", isIndependence: true },
];

// In a template, `$T` is any text, `$K` the secret, `$C` a condition, `$V` a place that holds text, and `$S` statements.
const PLACES = ["a", "b", "a", "o.x", "o.y", "q.x", "p.x"];
const CLEAN = ['"hello"', '"Ωk"', "name", "rows[0].email", ...PLACES, "list[0]", "box.value", "later()"];

// prettier-ignore
const TEXTS = [
  "`${$T}!`", "($T + $T)", "($C ? $T : $T)", "same($T)", "second($T, $T)", "[$T, $T][1]", "({ k: $T, j: $T }).j",
  "JSON.stringify(o)", "({ ...o, x: $T }).y", "list.join()", "other.join()", "Object.values(p).join()",
  '(table.get("k") ?? "")', '(table.get($T) ?? "")', "[...table.keys()].join()", "[$T].map((v) => v + $T).join()",
  "[$T, $T].filter((v) => v.length > 3).join()", "list.reduce((all, v) => all + v, $T)", "String(list.length)",
  "(() => $T)()", "new Error($T).message", "structuredClone(o).x", "new Box($T).value", "($T || $T)",
  "(o && $T)", '(/^(.)(.*)$/.exec($T)?.[2] ?? "")', '(($C ? list : undefined)?.map((v) => v + $T).join() ?? "")',
  "Object.assign({}, q, o).x", "[...new Set([$T, $T])].join()", '(list.find((v) => v.length > 3) ?? "")',
];
// prettier-ignore
const AWAITED = [
  'await notes.load("k")', "await Promise.resolve($T)", "(await Promise.all([$T, $T]))[0]", "(await pay.charge($T, 5)).id",
  'await vault.read("region")', "await Promise.resolve($T).then((v) => v + $T)",
  'await Promise.race([notes.load("k"), vault.read("region")])',
];
const CONDITIONS = ["$T.length > 3", '$T.startsWith("Ω")', "flag", "list.length > 1", 'table.has("k")'];

// prettier-ignore
const SIMPLE = [
  "$V = $T;", "$V = $T;", "$V += $T;", "list.push($T);", "other.push($T);", 'table.set("k", $T);', 'table.set($T, "v");',
  "box.put($T);", "p = o;", "p = $C ? o : q;", "fill(p, $T);", "fill(same(o), $T);", "later = () => $T;", "[a, b] = [b, a];",
  "({ x: a } = o);", "Object.assign(q, o);", "other.push(...list);", "demand($C, $T);", "list.reverse();",
  "list.forEach((v) => { $V = v; });", "for (const each of [o, q]) each.y = $T;", "if ($C) list.length = 1;",
];
// prettier-ignore
const WAITING = [
  'await mail.send("to", $T);', 'await mail.send("to", $T);', 'await notes.save("k", $T);', "$V = $A;", '$V = await notes.load("k");',
  "if ($C) await null;", 'if ($C) await vault.read("region");', "if ($C) return;", "if ($C) throw new Error($T);",
  'await notes.save("k", $T).catch((error) => { $V = String(error); });',
];
// prettier-ignore
const COMPOUND = [
  "if ($C) { $S }", "if ($C) { $S } else { $S }", "try { $S } catch { $S }", "try { demand($C, $T); $S } catch { $S }",
  'try { demand($K.length > 3, "short"); $V = "long"; } catch { $S }', "try { demand($C, $K); } catch (error) { $V = String(error); }",
  "p = $C ? o : q; p.x = $K; $V = o.x; $S",
  'await notes.save("k", $K); $S $V = await notes.load("k");',
  "try { $S } catch (error) { $V = String(error); }", "try { $S } finally { $S }", "for (const v of [...list]) { $V = v; $S }",
  "for (let i = 0; i < 2; i++) { if ($C) break; $S }", "for (let i = 0; i < 2; i++) { if ($C) continue; $S }",
  "await (async () => { $S })();", "await Promise.allSettled([(async () => { $S })(), (async () => { $S })()]);",
  'await Promise.all([(async () => { if ($C) await null; $V = "first"; })(), (async () => { $V = "second"; })()]);',
  'await Promise.all([(async () => { if ($C) await null; await mail.send("to", "1"); })(), mail.send("to", "2")]);',
];

export function generate(d, id) {
  const claim = d.pick(CLAIMS);
  const secrets = claim.source === "vault" ? ["key"] : ["rows[0].phone", "({ ...rows[0] }).phone"];
  // A program that uses a module's variable has the pass read every other in its batch.
  const shared = d.chance(0.04) ? ["cached", "cached", "cached"] : [];
  const expand = (template, depth) =>
    template.replace(/\$([TKACVS])/g, (_, kind) => {
      if (kind === "V") return d.pick([...PLACES, ...shared]);
      if (kind === "K") return d.pick(secrets);
      if (kind === "S") return statements(1 + d.below(2), depth + 1);
      if (kind === "A") return expand(d.pick(AWAITED), depth + 1);
      if (kind === "C") return d.chance(0.3) ? `${d.pick(secrets)}.length > 3` : expand(d.pick(CONDITIONS), depth + 1);
      if (depth < 2 && d.chance(0.35)) return expand(d.pick(TEXTS), depth + 1);
      return `String(${d.pick(d.chance(0.1) ? secrets : [...CLEAN, ...shared])})`.replace(/^String\(([^"]*)\)$/, "$1");
    });
  const statements = (count, depth) =>
    d.list(count, () => expand(d.pick(d.pick([SIMPLE, WAITING, depth < 2 ? COMPOUND : SIMPLE])), depth)).join("\n");

  const source = `import { guaranteed } from "ts-surety";
${IMPORTS}
${PRELUDE}
export const entry = guaranteed([rules.${claim.name}()], async (name: string, flag: boolean): Promise<void> => {
const key = await vault.read("stripe"), rows = await people.all();
${LOCALS}
${statements(2 + d.below(3), 0)}
await mail.send("to", [a, ${d.list(2, () => expand("$T", 0))}].join());
});
`;
  return { id, claim, source };
}
