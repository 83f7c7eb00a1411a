// A call's charges as the database takes them, and its refusal in words.
import type { Charge, Quota } from "../model.js";
import { spell } from "./spelling.js";

/** Both lists are in the order in which they are locked. A number that may be infinite is text, as JSON needs. */
export interface Request {
  meters: { account: string; claim: string; keep: string }[];
  debits: Debit[];
}

/** What a call adds for one key of one meter, and every limit that is stated on that. */
interface Debit {
  /** An index into `meters`. */
  meter: number;
  /** Empty for a total that is not grouped. */
  key: string;
  amounts: number[];
  limits: { most: string; seconds: string }[];
}

/** Indices into the request, with the total that passes the limit, or else the time of the newest cleared row. */
export type Refusal = { debit: number; limit: number } & ({ total: number } | { cleared: number });

/** However many guarantees and enclosing runs state an account, the call counts in it once. */
export function requestFor(charges: Charge[]): Request {
  const request: Request = { meters: [], debits: [] };
  for (const stated of sortedGroups(charges, ({ quota }) => `${spell(quota.account)}\n${quota.claim}`)) {
    const { account, claim } = stated[0]!.quota;
    const keep = String(Math.max(...stated.map(({ quota }) => quota.seconds)));
    const meter = request.meters.push({ account: spell(account), claim, keep }) - 1;
    const name = nameOf(request.meters[meter]!);
    const parts = stated.flatMap((charge) => partsOf(charge, name));
    for (const sameKey of sortedGroups(parts, ({ key }) => key)) {
      const { key, amounts } = sameKey[0]!;
      if (sameKey.some((other) => other !== sameKey[0] && String(other.amounts) !== String(amounts)))
        throw new Error(`two claims disagree on what it adds to ${name}. Give each an account of its own.`);
      const limits = sameKey.map(({ quota }) => ({ most: String(quota.limit), seconds: String(quota.seconds) }));
      request.debits.push({ meter, key, amounts, limits });
    }
  }
  return request;
}

function partsOf({ quota, items }: Charge, name: string): { quota: Quota; key: string; amounts: number[] }[] {
  // PostgreSQL takes NaN for the greatest number, and an infinite total would stay so for ever.
  if (Number.isNaN(quota.limit)) throw new Error(`the limit on ${name} is not a number.`);
  const odd = items.find(({ amount }) => !Number.isFinite(amount));
  if (odd) throw new Error(`it would add ${odd.amount} to ${name}.`);
  const spelled = items.map(({ key, amount }) => ({ key: quota.keyOf ? spell(key) : "", amount }));
  return sortedGroups(spelled, ({ key }) => key).map((group) => ({
    quota,
    key: group[0]!.key,
    amounts: group.map(({ amount }) => amount),
  }));
}

/** Each group keeps the order of its members. */
function sortedGroups<T>(members: T[], nameOf: (member: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const member of members) {
    const name = nameOf(member);
    if (!groups.get(name)?.push(member)) groups.set(name, [member]);
  }
  return [...groups.keys()].sort().map((name) => groups.get(name)!);
}

const nameOf = ({ account, claim }: Request["meters"][number]): string => `the ${claim} of the account ${account}`;

export function describeRefusal({ meters, debits }: Request, refusal: Refusal): string {
  const { meter, key, limits } = debits[refusal.debit]!;
  const { account, claim } = meters[meter]!;
  const { most, seconds } = limits[refusal.limit]!;
  const period = seconds === "Infinity" ? "over all runs" : `in any ${seconds} seconds`;
  if ("cleared" in refusal) {
    return (
      `its limit holds ${period}, but a shorter window has cleared the rows of the account ${account} up to ` +
      `${new Date(Number(refusal.cleared)).toISOString()}. To do without them, run \`surety ledger forget\`.`
    );
  }
  if (claim.startsWith("distinct")) return `the account ${account} allows ${key} only once ${period}.`;
  return `${nameOf(meters[meter]!)}${key && ` for ${key}`} would be ${refusal.total}, and its limit is ${most} ${period}.`;
}
