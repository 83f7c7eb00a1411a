// Results as the Markdown table of docs/performance.md.
import { compare } from "./measure.mjs";

const digits = (number) => String(Number(number.toPrecision(3)));

export function duration(ms) {
  if (ms >= 1000) return `${digits(ms / 1000)} s`;
  return ms >= 0.1 ? `${digits(ms)} ms` : `${digits(ms * 1e6)} ns`;
}

export const size = (bytes) => (bytes >= 1e6 ? `${digits(bytes / 1e6)} MB` : `${digits(bytes / 1e3)} kB`);

const times = (ratio) => (ratio < 0.2 && ratio > 0 ? `1/${Math.floor(1 / ratio)}` : `${digits(ratio)}x`);

/** A row that holds pairs of samples, subject first, to a ratio of their time or of their `bytes`, if there is a `limit`. */
export function ratioRow(measure, limit, pairs, { field = "wall", withoutZ3 = false } = {}) {
  const { subject, baseline, ratio } = compare(pairs, field);
  const unit = field === "wall" ? duration : size;
  const loadedZ3 = pairs.some(([{ z3 }]) => z3);
  const z3 = withoutZ3 ? (loadedZ3 ? ", Z3 loaded" : ", no Z3") : "";
  return {
    measure,
    target: (limit ? times(limit) : "") + (withoutZ3 ? ", no Z3" : ""),
    result: times(ratio) + z3,
    medians: `${unit(subject)} / ${unit(baseline)}`,
    cpu: field === "wall" ? times(compare(pairs, "cpu").ratio) : "",
    met: limit && ratio <= limit && !(withoutZ3 && loadedZ3),
  };
}

export function markdown(rows) {
  const head = ["Measure", "At most", "Result", "Medians", "CPU time", "Met"];
  const body = rows.map((row) => [
    row.measure,
    row.target,
    row.result,
    row.medians ?? "",
    row.cpu ?? "",
    row.met === undefined ? "" : row.met ? "yes" : "no",
  ]);
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column].length)));
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}
