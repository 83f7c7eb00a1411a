// Finds `ts-surety/testing` in deployed code. Its helpers call effects with no receipt, so no policy would bind them.
import jsTokens from "js-tokens";

const SPECIFIER = /^.(?:.*\/)?ts-surety\/(?:dist\/runtime\/)?testing(?:\/[\w.]+)?.$/;

/** A bundle has the helpers themselves, and with them the words of runtime/testing/guard.ts. */
const GUARD = / is refused while SURETY_PUBLIC_KEYS is set\./;

export function usesTesting(script: string): boolean {
  if (GUARD.test(script)) return true;
  if (!/ts-surety\/(?:dist\/runtime\/)?testing/.test(script)) return false;
  for (const { type, value } of jsTokens(script)) {
    if ((type === "StringLiteral" || type === "NoSubstitutionTemplate") && SPECIFIER.test(value)) return true;
  }
  return false;
}
