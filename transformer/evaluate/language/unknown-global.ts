// Says why a variable that may hold code has no known value.
import type { Span } from "../../ir/nodes.js";
import type { Global } from "../../ir/program.js";
import type { Gap } from "../trace.js";
import type { Ambient } from "../values/types.js";

const lineOf = ({ file, line }: Span): string => `${file}:${line}`;

/** `gap` is what stopped its initialiser, if that was evaluated. */
export function unknownGlobal(global: Global, gap: Gap | undefined): Ambient {
  const { name, span, init, unreadable, changedAt } = global;
  const which = (why: string, instead: string): Ambient => ({
    kind: "ambient",
    construct: `\`${name}\`, ${why}`,
    instead,
  });
  if (gap) return which(`whose value it could not work out at ${lineOf(gap.span)}`, gap.message);
  if (unreadable)
    return which(`which is made at ${lineOf(unreadable.span)} with ${unreadable.construct}`, unreadable.instead);
  if (changedAt) {
    return which(
      `which may hold code, and which ${lineOf(changedAt)} may assign, change or hand to code that is not read`,
      "Leave it as it was made, or create it inside the entry.",
    );
  }
  if (init) {
    return which(
      `which is made at ${lineOf(span)}, and holds a function that keeps state from one call to the next`,
      "Keep that state in a top-level variable, or create it inside the entry.",
    );
  }
  return which(
    `which may hold code, and is given its value at ${lineOf(span)} by code that it does not follow`,
    "If it acts, wrap it in an effect of a trusted layer. Otherwise create it inside the entry.",
  );
}
