import { generateKeyPairSync } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { ConfigurationError, printable } from "../transformer/report/catalogue.js";

export const usage = `Usage: surety keygen [--out FOLDER]

Writes an Ed25519 pair, surety.private.pem and surety.public.pem. It never replaces a file.

  --out  Where to write them. Default: the current folder`;

export function run(args: string[]): number {
  const { values } = parseArgs({ args, options: { out: { type: "string", default: "." } } });
  const privateFile = path.join(values.out, "surety.private.pem");
  const publicFile = path.join(values.out, "surety.public.pem");
  const taken = [privateFile, publicFile].find((file) => fs.existsSync(file));
  if (taken) throw new ConfigurationError("key", `${taken} exists already. Choose another folder with --out.`);

  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  try {
    fs.mkdirSync(values.out, { recursive: true });
    fs.writeFileSync(privateFile, privateKey.export({ type: "pkcs8", format: "pem" }), { flag: "wx", mode: 0o600 });
    fs.writeFileSync(publicFile, publicKey.export({ type: "spki", format: "pem" }), { flag: "wx" });
  } catch (error) {
    throw new ConfigurationError("key", `The keys cannot be written: ${(error as Error).message}`);
  }
  console.log(
    `${printable(privateFile)}  Keep it secret, and out of version control. Its text is the build's SURETY_SIGNING_KEY.`,
  );
  console.log(`${printable(publicFile)}   For surety verify --key, and SURETY_PUBLIC_KEYS at run time.`);
  return 0;
}
