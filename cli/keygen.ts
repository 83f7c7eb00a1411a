import { generateKeyPairSync } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { manifestOf } from "../transformer/attest/packages.js";
import { ConfigurationError, printable } from "../transformer/report/catalogue.js";

export const usage = `Usage: surety keygen [--out FOLDER]

Writes an Ed25519 pair, surety.private.pem and surety.public.pem. It never replaces a file.
The private key is added to the folder's .gitignore, and to its .npmignore if it has one.

  --out  Where to write them. Default: the current folder`;

const PRIVATE_FILE = "surety.private.pem";

export function run(args: string[]): number {
  const { values } = parseArgs({ args, options: { out: { type: "string", default: "." } } });
  const privateFile = path.join(values.out, PRIVATE_FILE);
  const publicFile = path.join(values.out, "surety.public.pem");
  const taken = [privateFile, publicFile].find((file) => fs.existsSync(file));
  if (taken) throw new ConfigurationError("key", `${taken} exists already. Choose another folder with --out.`);
  // In a package's own folder, `files` overrides what is ignored.
  if (manifestOf(values.out).files?.some((pattern) => /^[./*]*$|pem$/.test(pattern)))
    throw new ConfigurationError(
      "key",
      'The "files" of the package.json would publish the key. Choose another folder with --out.',
    );

  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  try {
    fs.mkdirSync(values.out, { recursive: true });
    ignorePrivateKey(values.out);
    fs.writeFileSync(privateFile, privateKey.export({ type: "pkcs8", format: "pem" }), { flag: "wx", mode: 0o600 });
    fs.writeFileSync(publicFile, publicKey.export({ type: "spki", format: "pem" }), { flag: "wx" });
  } catch (error) {
    throw new ConfigurationError("key", `The keys cannot be written: ${(error as Error).message}`);
  }
  console.log(
    `${printable(privateFile)}  Git and npm ignore it. Store its text as the build's SURETY_SIGNING_KEY, then delete it.`,
  );
  console.log(`${printable(publicFile)}   For surety verify --key, and SURETY_PUBLIC_KEYS at run time.`);
  return 0;
}

/** npm reads a folder's .gitignore unless it has an .npmignore, so making one would publish all that Git ignores. */
function ignorePrivateKey(folder: string): void {
  for (const name of [".gitignore", ".npmignore"]) {
    const file = path.join(folder, name);
    const text = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
    if (text === undefined && name === ".npmignore") continue;
    if (text?.trimEnd().split("\n").at(-1) === PRIVATE_FILE) continue;
    fs.appendFileSync(file, `${text && !text.endsWith("\n") ? "\n" : ""}${PRIVATE_FILE}\n`);
  }
}
