// An append-only file of JSON lines. It is only ever read from its end, as far as a question needs, so neither a start
// nor the memory depends on its length, and there is no index to fall out of step with it.
import { constants } from "node:buffer";
import fs from "node:fs";
import { messageOf } from "../../runtime/error.js";

/** Version 1 has the same lines, but for those of calls, and is read in place. */
const VERSION = 2;
const CHUNK_BYTES = 2 ** 20;
const NEWLINE = 0x0a;
export const OWNER_ONLY = 0o600;

export class Log<Entry extends { id: string }> {
  constructor(readonly file: string) {
    // It holds effects' arguments, and its folder may be one that others can read.
    fs.appendFileSync(file, "", { mode: OWNER_ONLY });
    fs.chmodSync(file, OWNER_ONLY);
  }

  /** Writes all of a line, or throws. Gives the position after it. */
  append(entry: Entry, { flush = true } = {}): number {
    const line = `${JSON.stringify({ version: VERSION, at: new Date().toISOString(), ...entry })}\n`;
    try {
      return appendLine(this.file, line, flush);
    } catch (cause) {
      throw new Error(`The log ${this.file} cannot be written: ${messageOf(cause)}`, { cause });
    }
  }

  /** The entries before a position whose text holds one of `words`, in any case, each with the position after it. */
  async *newestFirst(words: string[], before = Infinity): AsyncGenerator<{ entry: Entry; end: number }> {
    // As Latin-1, a character is a byte, and a chunk needs no decoding to be searched.
    const literals = words.map((word) =>
      Buffer.from(word)
        .toString("latin1")
        .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
    );
    const pattern = new RegExp(literals.join("|"), "i");
    for await (const chunk of chunksBackwards(this.file, before)) {
      if (!pattern.test(chunk.text)) continue;
      let { end } = chunk;
      for (const line of chunk.text.split("\n").reverse()) {
        const entry = pattern.test(line) && this.parse(Buffer.from(line, "latin1").toString());
        if (entry) yield { entry, end };
        end -= line.length + 1;
      }
    }
  }

  private parse(line: string): Entry | undefined {
    let entry: (Entry & { version: number }) | null;
    try {
      entry = JSON.parse(line.trim());
    } catch {
      // A line that a crash cut short was never acted on.
      return undefined;
    }
    if (entry && entry.version > VERSION)
      throw new Error(`${this.file} has lines of version ${entry.version}. Upgrade ts-surety, or give another --dir.`);
    return typeof entry?.id === "string" ? entry : undefined;
  }
}

/** The file is opened each time, so that it can be moved away to be archived. */
function appendLine(file: string, line: string, flush: boolean): number {
  const descriptor = fs.openSync(file, "a+", OWNER_ONLY);
  try {
    const { size } = fs.fstatSync(descriptor);
    const last = Buffer.of(NEWLINE);
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
    const bytes = Buffer.from(last[0] === NEWLINE ? line : `\n${line}`);
    try {
      fs.appendFileSync(descriptor, bytes, { flush });
    } catch (error) {
      fs.truncateSync(file, size);
      throw error;
    }
    return size + bytes.length;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Each chunk is whole lines. */
async function* chunksBackwards(file: string, before: number): AsyncGenerator<{ text: string; end: number }> {
  if (!fs.existsSync(file)) return;
  const handle = await fs.promises.open(file);
  try {
    let end = Math.min(before, (await handle.stat()).size);
    let pieces: Buffer[] = [];
    for (let position = end; position > 0;) {
      const piece = Buffer.alloc(Math.min(CHUNK_BYTES, position));
      position -= piece.length;
      await handle.read(piece, 0, piece.length, position);
      // A line that no string can hold is damage, and is read without its end.
      if (end - position > constants.MAX_STRING_LENGTH) [end, pieces] = [position + piece.length, []];
      const cut = position === 0 ? 0 : piece.indexOf(NEWLINE);
      if (cut === -1) {
        pieces.unshift(piece);
        continue;
      }
      yield { text: Buffer.concat([piece.subarray(cut), ...pieces]).toString("latin1"), end };
      [end, pieces] = [position + cut, [piece.subarray(0, cut)]];
    }
  } finally {
    await handle.close();
  }
}
