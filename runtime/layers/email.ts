// Email over SMTP. Each recipient is one bare lower-case address, so comparing the text compares the mailboxes.
import { acrossRuns, calls, contract, effect, results } from "../index.js";
import { selectRows, type Row } from "./db.js";
import { isAddress, isAddressAt } from "./internal/addresses.js";
import { type Mailer, mailerFor } from "./internal/mailer.js";
import { demandLimits } from "./internal/settings.js";
import { demandWhole } from "./internal/text.js";

export { isAddress };

export interface Settings {
  /** The server and its credentials, which go only over TLS: `smtps://user:password@mail.example.com`. */
  url: string;
  /** The sender, which entries cannot choose. */
  from: string;
  /** For each wait on the server. 60 seconds by default. */
  timeoutMs?: number;
}

let server: { deliver: Mailer; from: string } | undefined;

/** Call at start-up. */
export function configure({ url, from, timeoutMs = 60_000 }: Settings): void {
  demandLimits({ timeoutMs });
  server = url ? { deliver: mailerFor(url, timeoutMs), from } : undefined;
}

export interface Message {
  to: readonly string[];
  cc?: readonly string[];
  bcc?: readonly string[];
  subject: string;
  text: string;
  html?: string;
}

/** If the server refuses every recipient, the call fails instead. */
export interface Delivery {
  accepted: string[];
  rejected: string[];
}

/** Whether a value is text with no line break. */
export function isSubject(subject: unknown): subject is string {
  return typeof subject === "string" && /^[^\r\n]*$/.test(subject);
}

function areAddresses(addresses: readonly string[]): boolean {
  return addresses.every((address) => isAddress(address));
}

/** Sends one message. */
export const send = effect(
  "email.send",
  async ({ to, cc = [], bcc = [], subject, text, html }: Message): Promise<Delivery> => {
    if (!server) throw new Error("The email layer has no server. Call its configure({ url, from }) at start-up.");
    const { deliver, from } = server;
    if (!/[^\s<]@[^\s>]/.test(from))
      throw new Error("The email layer has no sender. Give its configure an address as `from`.");
    demandWhole("The message", subject, text, html);
    const recipients = { to: [...to], cc: [...cc], bcc: [...bcc] };
    const { accepted = [], rejected = [] } = await deliver({ from, ...recipients, subject, text, html });
    return { accepted: accepted.map(String), rejected: rejected.map(String) };
  },
  {
    requires: ({ to, cc, bcc, subject }) =>
      areAddresses(to) && areAddresses(cc ?? []) && areAddresses(bcc ?? []) && isSubject(subject),
    identifiers: {
      recipient: { of: ({ to }) => to.join(", "), quiet: "A mail server may accept an address and bounce it later." },
    },
  },
);

const messages = calls(send);
const recipients = messages
  .flatMap(({ to }) => to)
  .concat(messages.flatMap(({ cc }) => cc ?? []))
  .concat(messages.flatMap(({ bcc }) => bcc ?? []));

export const only = contract(
  "email.only",
  (addresses: readonly string[]) => recipients.every((address) => addresses.includes(address)),
  { says: (addresses) => `Emails nobody but ${addresses.join(", ")}` },
);

/** Subdomains are not included. */
export const onlyDomains = contract(
  "email.onlyDomains",
  (domains: readonly string[]) => recipients.every((address) => domains.some((domain) => isAddressAt(address, domain))),
  { says: (domains) => `Emails only addresses at ${domains.join(", ")}` },
);

export const atMost = contract("email.atMost", (n: number) => messages.count().atMost(n), {
  says: (n) => `Sends at most ${n} messages`,
});

export const recipientsAtMost = contract("email.recipientsAtMost", (n: number) => recipients.count().atMost(n), {
  says: (n) => `Emails at most ${n} recipients in total`,
});

/** Needs the ledger. The account is a name of your choice, such as a tenant's. */
export const atMostIn = contract(
  "email.atMostIn",
  (account: string, n: number, seconds: number) => acrossRuns(account, messages.count().atMost(n), { seconds }),
  {
    says: (account, n, seconds) =>
      `All runs of the account ${account} send at most ${n} messages in any ${seconds} seconds`,
  },
);

export const uniqueRecipients = contract("email.uniqueRecipients", () => recipients.distinct((address) => address), {
  says: () => "Emails no address twice",
});

/** Each recipient is in `column` of a row that this run selected from `table`, with a filter that includes `where`. */
export const recipientsFrom = contract(
  "email.recipientsFrom",
  (table: string, column: string, where: Row) =>
    recipients.after(
      selectRows,
      ([address], { args: [selection], result }) =>
        selection.table === table &&
        Object.keys(where).every((name) => selection.where?.[name] === where[name]) &&
        result.some((row) => row[column] === address),
    ),
  {
    says: (table, column, where) =>
      `Emails only addresses read from ${table}.${column}` +
      Object.keys(where)
        .map((name, index) => ` ${index === 0 ? "where" : "and"} ${name} is ${where[name]}`)
        .join(""),
  },
);

/** A value that fails `isAddress` cannot be sent to, and is passed over. */
export const everyRowMailed = contract(
  "email.everyRowMailed",
  (table: string, column: string) =>
    results(selectRows)
      .where((_rows, selection) => selection.table === table)
      .flatMap((rows) => rows)
      .map((row) => row[column])
      .where(isAddress)
      .followedBy(send, ([address], [{ to, cc = [], bcc = [] }]) =>
        [to, cc, bcc].some((addresses) => addresses.includes(address as string)),
      ),
  { says: (table, column) => `If it returns, has emailed every valid address that it read from ${table}.${column}` },
);
