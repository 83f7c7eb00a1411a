// The folder of an approval server: its lock, its log and its submit token.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { lock } from "../../runtime/layers/internal/lock.js";
import { OWNER_ONLY } from "./log.js";

/** Long enough for one of two servers that start together to win. */
const LOCK_MS = 500;

export function newToken(): string {
  return randomBytes(24).toString("base64url");
}

/** Keeps the folder for as long as this process lives. */
export async function takeFolder(folder: string): Promise<{ log: string; submitToken: string }> {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  await lock(fs.realpathSync(folder), LOCK_MS).catch((error: NodeJS.ErrnoException) => {
    // Only the system's errors have a code.
    throw error.code ? error : new Error(`Another server is using ${folder}. Stop it, or give another --dir.`);
  });
  return { log: path.join(folder, "approvals.jsonl"), submitToken: keptToken(path.join(folder, "submit-token")) };
}

/** One that a crash or a full disk cut short is replaced. */
function keptToken(file: string): string {
  fs.appendFileSync(file, "", { mode: OWNER_ONLY });
  fs.chmodSync(file, OWNER_ONLY);
  const kept = fs.readFileSync(file, "utf8").trim();
  const fresh = newToken();
  if (kept.length >= fresh.length && /^[\w-]+$/.test(kept)) return kept;
  fs.writeFileSync(file, fresh, { flush: true });
  return fresh;
}
