// One entry at a time, with no proof cache: through `surety check`, and through a host.
import path from "node:path";
import { ROOT } from "../../scripts/scratch-project.mjs";
import { child, interleave, median, sample } from "../measure.mjs";
import { ratioRow } from "../table.mjs";

const env = { SURETY_CACHE: "off" };
const check = (cwd) => () => sample([path.join(ROOT, "dist/cli.cjs"), "check"], { cwd, env });

function longEntry(stem, measure, { runs, workload }) {
  const rounds = interleave(runs, { short: check(workload(`${stem}-10`)), long: check(workload(`${stem}-1000`)) });
  const pairs = rounds.map(({ long, short }) => [long, short]);
  return [ratioRow(measure, 1.5, pairs)];
}

export const sends = (bench) => longEntry("sends", "Checking 1,000 distinct sends, against 10", bench);
export const branches = (bench) => longEntry("branches", "Checking 1,000 branches, against 10", bench);

export function flows({ runs, workload }) {
  const rounds = interleave(runs, { without: check(workload("mailers")), with: check(workload("mailers-flows")) });
  const pairs = rounds.map((round) => [round.with, round.without]);
  return [ratioRow("Checking entries with a flow claim, against without", 1.25, pairs)];
}

export function host({ runs, workload }) {
  const cwd = workload("small");
  const warm = () => {
    const proofs = JSON.parse(sample([child("host.mjs")], { cwd, env }).output);
    return { wall: median(proofs.map(({ wall }) => wall)), cpu: median(proofs.map(({ cpu }) => cpu)) };
  };
  const pairs = interleave(runs, { cold: check(cwd), warm }).map((round) => [round.warm, round.cold]);
  return [ratioRow("A warm host, against a cold check", 1 / 20, pairs)];
}
