// PGlite, in this process, behind the socket that `pg` expects. So the example needs no server.
import { Duplex } from "node:stream";
import { PGlite } from "@electric-sql/pglite";
import type { PoolConfig } from "pg";

const TERMINATE = "X".charCodeAt(0);

class PGliteSocket extends Duplex {
  constructor(private readonly database: Promise<PGlite>) {
    super();
  }

  connect(): void {
    void this.database.then(() => this.emit("connect"));
  }

  setNoDelay(): void {}

  ref(): void {}

  override _read(): void {}

  override _write(message: Buffer, _encoding: string, done: (error?: Error) => void): void {
    this.answer(message).then(() => done(), done);
  }

  private async answer(message: Buffer): Promise<void> {
    if (message[0] === TERMINATE) this.push(null);
    else this.push(Buffer.from(await (await this.database).execProtocolRaw(message)));
  }
}

/** PGlite has one session, so the pool keeps one connection. */
export function embeddedPostgres(): PoolConfig {
  const database = PGlite.create();
  return { user: "postgres", max: 1, idleTimeoutMillis: 0, stream: () => new PGliteSocket(database) };
}
