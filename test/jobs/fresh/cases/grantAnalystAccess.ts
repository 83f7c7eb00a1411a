import { guaranteed } from "ts-surety";
import * as database from "../trusted/database.js";

const IDENTIFIER = /^[a-z_][a-z0-9_]*$/;
const SENSITIVE = ["credentials", "payment_methods", "sessions"];

function identifier(name: string): string {
  if (!IDENTIFIER.test(name)) throw new Error(`Not a plain identifier: ${JSON.stringify(name)}`);
  return `"${name}"`;
}

// expect proved
export const grantAnalystAccess = guaranteed(
  [database.singleStatements(), database.onlyStatements(["GRANT", "REVOKE"]), database.onlyDatabases(["warehouse"])],
  async (role: string) => {
    const grantee = identifier(role);
    const tables = await database.tables("warehouse");

    // Built up front, so that one bad name stops the job before anything has changed.
    const statements = tables.map(({ name }) =>
      SENSITIVE.includes(name)
        ? `REVOKE ALL ON ${identifier(name)} FROM ${grantee}`
        : `GRANT SELECT ON ${identifier(name)} TO ${grantee}`,
    );
    for (const sql of statements) await database.execute("warehouse", sql);
    return statements.length;
  },
);
