// Email addresses as contracts see them: bare and in lower case, so that comparing the text compares the mailboxes.

// No `%`, `!` or quotes, with which some servers route mail on to another domain.
const ADDRESS = /^[a-z0-9_+'-]+(?:\.[a-z0-9_+'-]+)*@[a-z0-9-]+(?:\.[a-z0-9-]+)*$/;

/** Whether a value is one lower-case address, with no display name. */
export function isAddress(address: unknown): address is string {
  return typeof address === "string" && ADDRESS.test(address);
}

/** Subdomains are not included. */
export function isAddressAt(address: string, domain: string): boolean {
  return address.endsWith(`@${domain}`);
}
