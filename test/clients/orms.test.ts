import { randomUUID } from "node:crypto";
import pg from "pg";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../build/project.js";
import { expectToRun, fixture, POSTGRES, testVerdicts } from "./support.js";

async function runOnPostgres(project) {
  const url = new URL(POSTGRES);
  const name = `test_${randomUUID().slice(0, 8)}`;
  const admin = new pg.Pool({ connectionString: POSTGRES });
  await admin.query(`create database ${name}`);
  onTestFinished(() => admin.query(`drop database ${name} with (force)`).finally(() => admin.end()));
  url.pathname = name;
  project.env.DATABASE_URL = url.href;
  await expectToRun(project);
}

describe("Prisma", () => {
  const project = fixture("prisma", ["@prisma/client", "@prisma/adapter-pg"]);
  beforeAll(async () => {
    // This client has no engine, so any file stands in for those that Prisma would download.
    const engines = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, PRISMA_QUERY_ENGINE_LIBRARY: "package.json" };
    Object.assign(project.env, engines, { CHECKPOINT_DISABLE: "1" });
    const generated = await project.node(`${ROOT}/node_modules/prisma/build/index.js`, "generate");
    expect(generated.status, generated.output).toBe(0);
  });
  testVerdicts(project);
  test.skipIf(!POSTGRES)("it runs on PostgreSQL", () => runOnPostgres(project));
});

describe("TypeORM", () => {
  const project = fixture("typeorm", ["typeorm"], { experimentalDecorators: true, useDefineForClassFields: false });
  testVerdicts(project);
  test.skipIf(!POSTGRES)("it runs on PostgreSQL", () => runOnPostgres(project));
});
