// Whole builds by `tspc`, with the plugin against without.
import fs from "node:fs";
import path from "node:path";
import { TSPC } from "../../scripts/scratch-project.mjs";
import { interleave, sample } from "../measure.mjs";
import { ratioRow } from "../table.mjs";

function builds(cwd) {
  const cache = path.join(cwd, "proofs");
  const build = (config) => {
    fs.rmSync(path.join(cwd, "out"), { recursive: true, force: true });
    return sample([TSPC, "-p", config], { cwd, env: { SURETY_CACHE_DIR: cache } });
  };
  return {
    plain: () => build("tsconfig.plain.json"),
    warm: () => build("tsconfig.json"),
    cold() {
      fs.rmSync(cache, { recursive: true, force: true });
      return build("tsconfig.json");
    },
  };
}

const againstPlain = (runs, build, plain) =>
  interleave(runs, { plain, build }).map((round) => [round.build, round.plain]);

export function none({ runs, workload }) {
  const { plain, cold } = builds(workload("modules"));
  return [ratioRow("500 modules, no guarantees", 1.03, againstPlain(runs, cold, plain), { withoutZ3: true })];
}

const fromEmptyCache =
  (name, measure) =>
  ({ runs, workload }) => {
    const { plain, cold } = builds(workload(name));
    const pairs = againstPlain(runs, cold, plain);
    return [ratioRow(measure, 1.5, pairs), ratioRow(`${measure}: peak memory`, 2, pairs, { field: "bytes" })];
  };

export const cold = fromEmptyCache("service", "Service, empty cache");
export const nest = fromEmptyCache("nest", "Nest service, empty cache");

export function warm({ runs, workload }) {
  const { plain, cold, warm } = builds(workload("service"));
  cold();
  return [ratioRow("Service, warm cache", 1.05, againstPlain(runs, warm, plain), { withoutZ3: true })];
}

/** Any edit drops the whole-program index. This one moves code that entries use, and leaves their proofs. */
export function edited({ runs, workload }) {
  const cwd = workload("service");
  const { plain, cold, warm } = builds(cwd);
  const file = path.join(cwd, "src/modules/m7.ts");
  const afterEdit = () => {
    const text = fs.readFileSync(file, "utf8");
    fs.writeFileSync(file, `// Edited.\n${text}export const edit${text.length} = 0;\n`);
    return warm();
  };
  cold();
  return [ratioRow("Service, warm cache, one module edited", 1.1, againstPlain(runs, afterEdit, plain))];
}

/** One pair, since each build takes minutes. */
export function large({ workload }) {
  const { plain, cold } = builds(workload("modules-5000"));
  return [ratioRow("5,000 modules, empty cache: peak memory", 1.15, againstPlain(1, cold, plain), { field: "bytes" })];
}

/** Proving time is all that the plugin adds to a build with an empty cache. */
export function scaling({ runs, workload }) {
  const added = (name) => {
    const { plain, cold } = builds(workload(name));
    return () => {
      const [without, withPlugin] = [plain(), cold()];
      return { wall: withPlugin.wall - without.wall, cpu: withPlugin.cpu - without.cpu };
    };
  };
  const rounds = interleave(runs, { few: added("service"), many: added("service-2000") });
  const pairs = rounds.map(({ many, few }) => [many, few]);
  return [ratioRow("Proving 2,000 entries, against 200", 11, pairs)];
}
