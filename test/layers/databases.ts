import { randomUUID } from "node:crypto";
import pg from "pg";

const server = process.env.SURETY_TEST_POSTGRES_URL;

export const ENGINES = ["PGlite", "PostgreSQL"];
export const isMissing = (engine) => engine === "PostgreSQL" && !server;

/** The settings for an empty database, and the way to be rid of it. */
export async function placeFor(engine) {
  if (engine === "PGlite") return { place: { inMemory: true }, drop: async () => {} };
  const name = `test_${randomUUID().slice(0, 8)}`;
  const admin = new pg.Pool({ connectionString: server });
  await admin.query(`create database ${name} template template0 encoding 'UTF8' locale 'C'`);
  const url = new URL(server);
  url.pathname = name;
  return {
    place: { url: url.href },
    drop: () => admin.query(`drop database ${name} (force)`).finally(() => admin.end()),
  };
}
