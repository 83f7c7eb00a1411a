import { readFile } from "node:fs/promises";
import type { OnModuleDestroy, OnModuleInit } from "@nestjs/common";
import { PrismaPg } from "@prisma/adapter-pg";
import { adopt } from "ts-surety";
import { PrismaClient } from "../generated/client";
import { embeddedPostgres } from "../local/embedded-postgres";

export class PrismaService extends PrismaClient implements OnModuleInit, OnModuleDestroy {
  constructor(url: string | undefined) {
    super({ adapter: new PrismaPg(url ? { connectionString: url } : embeddedPostgres()) });
  }

  async onModuleInit(): Promise<void> {
    const statements = (await readFile("prisma/setup.sql", "utf8")).split(";").filter((text) => text.trim());
    for (const statement of statements) await this.$executeRawUnsafe(statement);
  }

  async onModuleDestroy(): Promise<void> {
    await this.$disconnect();
  }
}

export const prisma = adopt("prisma", new PrismaService(process.env.DATABASE_URL), {
  transactions: ["$transaction"],
  benign: ["$transaction", "*.findUnique", "*.findMany"],
});
