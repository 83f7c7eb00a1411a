// The work of tools, which may outlast the call that began it. Its ending is kept until the client has heard it.
import { randomUUID } from "node:crypto";
import { messageOf } from "../../runtime/error.js";
import type { ProofResult, RunResult } from "../types.js";
import { endingOf, endingOfText, type Ending } from "./replies.js";

export interface Job {
  handle: string;
  /** Only a run acts. */
  isRun: boolean;
  stage: "proving" | "waiting" | "running";
  cancel: AbortController;
  ended: Promise<void>;
  ending?: Ending;
  /** What the client has had of the ending. */
  heard: "nothing" | "summary" | "reply";
}

const KEPT_CHARACTERS = 2 ** 25;
/** A job takes room besides its text. */
const OVERHEAD = 2 ** 12;

export class Jobs {
  /** Oldest first. */
  private readonly jobs = new Map<string, Job>();

  constructor(private readonly replyBytes: number) {}

  start(isRun: boolean, work: (job: Job) => Promise<ProofResult | RunResult | string>): Job {
    const handle = randomUUID();
    const ended = Promise.resolve()
      .then(() => work(job))
      .then((result) =>
        typeof result === "string"
          ? endingOfText(result, false, handle, this.replyBytes)
          : endingOf(result, handle, this.replyBytes),
      )
      .catch((error: unknown) => endingOfText(messageOf(error), true, handle, this.replyBytes))
      .then((ending) => {
        this.forgetOld();
        job.ending = ending;
      });
    const job: Job = { handle, isRun, stage: "proving", cancel: new AbortController(), ended, heard: "nothing" };
    this.jobs.set(handle, job);
    return job;
  }

  get(handle: string): Job {
    const job = this.jobs.get(handle);
    if (!job) throw new Error("No such handle is kept. Call result with no handle to list the runs.");
    return job;
  }

  runs(): Job[] {
    return [...this.jobs.values()].filter(({ isRun }) => isRun);
  }

  /** The runs that have ended without the client knowing. */
  unheard(): Job[] {
    return this.runs().filter(({ ending, heard }) => ending && heard === "nothing");
  }

  async allEnded(): Promise<void> {
    await Promise.all([...this.jobs.values()].map(({ ended }) => ended));
  }

  private forgetOld(): void {
    const sizeOf = ({ ending }: Job): number => (ending?.text.length ?? 0) + OVERHEAD;
    const ended = [...this.jobs.values()].filter(({ ending }) => ending);
    const spare = [
      ...ended.filter(({ heard }) => heard === "reply"),
      ...ended.filter(({ heard, isRun }) => heard === (isRun ? "summary" : "nothing")),
    ];
    let excess = ended.reduce((sum, job) => sum + sizeOf(job), -KEPT_CHARACTERS);
    for (const job of spare) {
      if (excess <= 0) return;
      excess -= sizeOf(job);
      this.jobs.delete(job.handle);
    }
  }
}
