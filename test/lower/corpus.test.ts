import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { printEntry, printGlobal } from "../../transformer/ir/print.js";
import { lower, nodesOf } from "./support.js";

const folder = path.resolve(import.meta.dirname, "../conformance");
const names = fs.readdirSync(folder, { recursive: true }).filter((name) => /^(cases|trusted).*\.ts$/.test(name));
const files = Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));

test("every conformance case is an entry, and only the intended things that they reach are unsupported or changeable", () => {
  const { entries, program } = lower(files);
  expect(entries).toHaveLength(
    Object.values(files)
      .join("")
      .match(/\/\/ expect /g).length,
  );
  const malformed = entries.filter(({ entry }) => entry.malformed).map(({ entry }) => entry.name);
  expect(malformed).toEqual([expect.stringMatching(/\.lambda$/)]);

  const reached = new Map();
  const visit = (value) => {
    const fields = [...nodesOf(value, "class"), ...nodesOf(value, "outsideInstance")].flatMap(
      (node) => node.staticFields ?? node.fields,
    );
    const ids = [
      ...nodesOf(value, "global").map(({ id }) => id),
      ...nodesOf(value, "effect").map(({ policies }) => policies),
    ];
    for (const id of [...ids, ...fields.map(({ global }) => global)]) {
      if (reached.has(id)) continue;
      reached.set(id, program.global(id));
      visit(reached.get(id).init);
    }
  };
  visit(entries.map(({ entry }) => entry));
  const text = [...entries.map(({ entry }) => printEntry(entry)), ...[...reached.values()].map(printGlobal)].join("\n");
  const changeable = [...reached.values()].filter(({ init }) => !init).map(({ name }) => name);
  expect(changeable.sort()).toEqual(["TEAM", "runsSoFar"]);
  expect(text.match(/unsupported\(.*?\)/g)).toEqual([
    "unsupported(a dynamic `import()",
    "unsupported(`definedElsewhere`, which is declared without a body)",
  ]);
});
