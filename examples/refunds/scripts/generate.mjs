// `prisma generate`, with no download. This client has no engine, so any file stands in for Prisma's binaries.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const prisma = createRequire(import.meta.url).resolve("prisma/build/index.js");
const engines = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, PRISMA_QUERY_ENGINE_LIBRARY: "package.json" };
execFileSync(process.execPath, [prisma, "generate", "--no-hints"], {
  env: { ...process.env, ...engines, CHECKPOINT_DISABLE: "1" },
  stdio: "inherit",
});
