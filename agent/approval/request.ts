// A request, as the lines of the log add up to it.
import { clip, showCall } from "../text.js";
import type { Decision, EffectCall, Outcome, Review } from "../types.js";

export type Status =
  | "pending"
  | "approved"
  | "rejected"
  | "more"
  | "expired"
  | "withdrawn"
  | "unused"
  | "used"
  | "interrupted"
  | "finished";

export interface Request {
  id: string;
  review: Review;
  digest: string;
  submitted: string;
  expires: string;
  status: Status;
  note?: string;
  /** As the run reported it. */
  outcome?: Pick<Outcome, "status" | "error">;
  calls: { text: string; outcome: EffectCall["outcome"] }[];
}

/** Whole before the call's body starts, and without `effect` and `args` when it has settled. */
export type LoggedCall = { index: number } & (EffectCall | Pick<EffectCall, "outcome">);

/** A line of the log. The first of a request has its review. */
export interface Change extends Partial<Omit<Request, "calls">> {
  id: string;
  call?: LoggedCall;
  /** Version 1 has the calls here, as text. */
  outcome?: Request["outcome"] & { calls?: string[] };
}

/** What becomes of an open request when its time is up, or its server has stopped. */
export const LAPSED: Partial<Record<Status, Status>> = { pending: "expired", approved: "unused", used: "interrupted" };

export const isOpen = ({ status }: Request): boolean => status in LAPSED;

/** The log has calls and errors in full. */
const SHOWN_CHARACTERS = 2000;

/** Reads a line now, and gives what applies it later. That holds none of the line's bulk. */
export function prepare({ call, outcome, ...fields }: Change): (request: Request) => void {
  const text = call && "effect" in call ? clip(showCall({ ...call, outcome: "returned" }), SHOWN_CHARACTERS) : "";
  const [index, settled] = [call?.index, call?.outcome];
  const error = outcome?.error && { code: outcome.error.code, message: clip(outcome.error.message, SHOWN_CHARACTERS) };
  const ending = outcome && { status: outcome.status, error };
  const reported = outcome?.calls?.map(reportedCall);
  return (request) => {
    // Version 1 has no word for an approval that was not used.
    const isUnused = request.status === "approved" && (fields.status === "expired" || fields.status === "withdrawn");
    Object.assign(request, fields, isUnused && { status: "unused" }, ending && { outcome: ending });
    if (reported) request.calls = reported;
    if (index !== undefined && index <= request.calls.length)
      request.calls[index] = { text: request.calls[index]?.text ?? text, outcome: settled! };
  };
}

function reportedCall(line: string): Request["calls"][number] {
  const outcome = (["threw", "refused", "pending"] as const).find((word) => line.endsWith(`   ${word}`));
  const text = outcome ? line.slice(0, -outcome.length).trimEnd() : line;
  return { text: clip(text, SHOWN_CHARACTERS), outcome: outcome ?? "returned" };
}

export const WHY_NOT: Record<Status, string> = {
  pending: "It has not been approved.",
  approved: "It has been decided.",
  rejected: "It was rejected.",
  more: "More was asked for.",
  expired: "It has expired.",
  withdrawn: "It was withdrawn.",
  unused: "Its approval has expired.",
  used: "Its approval has been used.",
  interrupted: "Its approval has been used, by a run that lost touch with the server.",
  finished: "Its approval has been used.",
};

/** What the caller is told. */
export function decisionOf({ id, status, note }: Request): Decision {
  switch (status) {
    case "expired":
    case "unused":
      return { id, decision: "expired" };
    case "withdrawn":
    case "used":
    case "interrupted":
    case "finished":
      return { id, decision: "refused", note: WHY_NOT[status] };
    default:
      return { id, decision: status, note };
  }
}
