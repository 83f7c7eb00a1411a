// Soundness bugs to plant, by file. Each replaces a text that the file holds exactly once, and names what must catch it:
// `cases`, a folder of cases and some of its files; `tests`, arguments for Vitest; or with neither, a fuzzer.
const cases = (folder, ...files) => ({ cases: [`test/${folder}`, ...files] });
const tests = (file, name = "") => ({ tests: [`test/${file}`, "-t", name] });
const fuzzer = {};
const pairs = { fuzzer: "pairs/run.mjs" };

// prettier-ignore
const BUGS = {
  "transformer/lower/statements.ts": [
    ["an `else` is left out", "elseStatement && unit.statement(elseStatement)", "undefined", tests("lower/semantics")],
    ["a `finally` is left out", "return finallyBlock ?", "return false ?", cases("conformance", "flow", "order")],
  ],
  "transformer/ir/build.ts": [
    ["only `null` is nullish", 'operator: "==",', 'operator: "===",', tests("lower/semantics")],
  ],
  "transformer/ir/ids.ts": [
    ["a class's static fields are one", "`${owner}::${key}`", "`${owner}::field`", tests("lower/state")],
  ],
  "transformer/points-to/methods.ts": [
    ["`push` changes nothing", 'model("push unshift delete clear", (call, _, receiver) => {', 'model("push unshift delete clear", (call, _, receiver) => { return primitive(call);', tests("lower/state")],
  ],
  "transformer/points-to/heap.ts": [
    ["what an object holds does not escape with it", "this.escapeContents(thing, span, how);", "", tests("lower/state")],
  ],
  "transformer/authority/reader.ts": [
    ["only the first branch is read", "union(value(node.then), value(node.otherwise))", "value(node.then)", tests("authority")],
    ["the right of `&&` is not read", "union(value(node.left), value(node.right))", "value(node.left)", tests("authority")],
  ],
  "transformer/evaluate/data/unknown.ts": [
    ["numbers from outside are never NaN", 'part.nan ? read("nan") : FALSE', "FALSE", fuzzer],
  ],
  "transformer/evaluate/effects/call.ts": [
    ["effects never fail", "implies(succeeds, started)", "and(succeeds, started)", fuzzer],
  ],
  "transformer/evaluate/control/state.ts": [
    ["a join forgets the other branch's writes", "mergeObjects(test, a.heap.get(address), b.heap.get(address))", "a.heap.get(address) ?? b.heap.get(address)", fuzzer],
  ],
  "transformer/evaluate/control/loops.ts": [
    ["a loop never gets past its first round", "entry.path.assume(le(counter, last))", "entry.path.assume(le(counter, last)).assume(eq(last, ZERO))", fuzzer],
  ],
  "transformer/evaluate/control/tasks.ts": [
    ["no other task runs at an `await`", "for (const address of m.raced.keys()) {\n    const object = m.state.heap.get(address);\n    if (!object ||", "for (const address of m.raced.keys()) {\n    const object = m.state.heap.get(address);\n    if (address ||", cases("state", "tasks", "effect-free")],
    ["outside state stays as it is over an `await`", "  nextHavoc(m);\n", "", cases("state", "outside", "effect-free")],
  ],
  "models/p-limit.ts": [
    ["p-limit never starts a task", "return task(...args);", "return undefined;", cases("models", "promises")],
  ],
  "models/zod/parsing.ts": [
    ["zod gives no input to a function that words an error", "word(handOver(input), handOver())", "word(anyData())", cases("false-proofs", "patched")],
  ],
  "transformer/flow/control.ts": [
    ["what follows a caught throw does not depend on it", "if (handler.isCaught) this.jump(handler, fails);", "", pairs],
  ],
  "transformer/flow/reader.ts": [
    ["a variable that is assigned an object is no alias of it", "assigned.pipe(this.local(node.id)", "assigned.taint(this.local(node.id)", pairs],
    ["a caught error holds nothing", "this.bind(error, inner.thrown);", "this.bind(error, new Cell(STRING));", pairs],
  ],
  "transformer/flow/protocols.ts": [
    ["waiting does not change the order of tasks", "this.decide([site.pc], this.schedule, waits);", "", pairs],
  ],
  "transformer/flow/layer.ts": [
    ["a layer forgets what it was handed", "byMoment.push(byMoment.at(-1)!.taint(new Cell()))", "byMoment.push(new Cell())", pairs],
  ],
  "transformer/claims/tally.ts": [
    ["a total leaves out the latest amount", "const within = numbers.atMost(\n      after,", "const within = numbers.atMost(\n      before,", fuzzer],
  ],
  "transformer/claims/kinds/after.ts": [
    ["an earlier call need not have succeeded", "each.rename(returned(each.of.call)),", "", fuzzer],
  ],
  "transformer/claims/demands.ts": [
    ["a call may outlive the run", "if (call.deferredIn === undefined) return [];", "if (call) return [];", cases("conformance", "flow")],
  ],
  "transformer/smt/arithmetic.ts": [
    ["nothing is ever rounded", 'if (isConstant(exact) || (exact.sort === "Int"', 'if (exact || (exact.sort === "Int"', cases("conformance", "values")],
    ["`<=` is false at its bound", "if (a.low > b.high) return FALSE;", "if (a.low >= b.high) return FALSE;", fuzzer],
  ],
  "transformer/smt/clauses/clauses.ts": [
    ["a strict bound on a whole number skips one", "-floorOf(negative(limit)) - 1n", "floorOf(limit) - 1n", tests("smt/in-process")],
  ],
  "transformer/smt/clauses/witness.ts": [
    ["bounds that just meet are a clash", "right.top === 0n && isStrict", "right.top === 0n", tests("smt/in-process")],
  ],
  "transformer/smt/strings.ts": [
    ["a concatenation is as long as its first part", "sum(text.args.map(length), [...text.args.map(() => 1), 0])", "length(first)", cases("language", "alphabets")],
  ],
  "transformer/kernel/kernel.ts": [
    ["lemmas are accepted unchecked", 'if (answer.is !== "unsat") return { group, answer };', "", cases("conformance", "loops")],
    ["search may bring its own facts", "...premises.among(facts)", "...facts", tests("kernel")],
    ["search's word is taken for a proof", "[...this.demands.obligations.keys()].every(isMet)", "true", tests("kernel")],
  ],
  "transformer/kernel/premises.ts": [
    ["a hypothesis holds of later rounds", "implies(isEarlier, factAt(fact, application))", "factAt(fact, application)", tests("kernel")],
  ],
  "transformer/kernel/rules.ts": [
    ["an invariant need not hold on entry", "implies(and(loop.head.term, first), now)", "implies(loop.head.term, now)", tests("kernel")],
  ],
  "transformer/engine/cache.ts": [
    ["a cached proof is always current", "ofGlobal(id).shape === shape", "true", tests("build/cache", "a change to anything")],
  ],
  "transformer/engine/positions.ts": [
    ["a proof moves whichever places coincide", "coincidencesOf(spans) !== coincidences", "false", tests("build/cache", "code that has moved")],
  ],
  "transformer/engine/prove.ts": [
    ["the authority pass is not asked", "problems.push(...unseenActs(entry, program, run));", "void 0;", cases("authority")],
  ],
};

export const PLANTED_BUGS = Object.entries(BUGS).flatMap(([file, bugs]) =>
  bugs.map(([name, search, replace, catcher]) => ({ name, file, search, replace, ...catcher })),
);
