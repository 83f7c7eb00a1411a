// What a limit across runs pays for each call.
import { child, sample } from "../measure.mjs";
import { ratioRow } from "../table.mjs";

export function ledger({ runs }) {
  const rounds = JSON.parse(sample([child("ledger.mjs"), String(runs)]).output);
  const row = (measure, limit, subject, baseline) =>
    ratioRow(
      measure,
      limit,
      rounds.map((round) => [round[subject], round[baseline]]),
    );
  return ["for ever", "in a window"].flatMap((period) => [
    row(`A reservation ${period}, against one UPDATE`, 1.5, `${period} 10000`, "by hand"),
    row(`The same after 100,000 rows, against 10,000`, 1.1, `${period} 100000`, `${period} 10000`),
  ]);
}
