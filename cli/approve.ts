import { parseArgs } from "node:util";
import { serveApprovals } from "../agent/approval/server.js";
import { ConfigurationError } from "../transformer/report/catalogue.js";
import { homeFolder, UsageError } from "./command.js";

export const usage = `Usage: surety approve [--port PORT] [--dir FOLDER] [--expires SECONDS]

Serves a page, on loopback, where a person approves the programs of \`surety run\` and \`surety mcp\`.

  --port     0 takes a free one. Default: 7878
  --dir      Where the log and the submit token are kept. Default: ~/.ts-surety
  --expires  How long after it is made a request, approved or not, expires. Default: 900`;

const OPTIONS = {
  port: { type: "string", default: "7878" },
  dir: { type: "string", default: homeFolder() },
  expires: { type: "string", default: "900" },
} as const;

const WEEK_SECONDS = 604_800;

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const [port, seconds] = [Number(values.port), Number(values.expires)];
  if (!/^\d+$/.test(values.port) || port > 65535) throw new UsageError("--port takes a number from 0 to 65535.");
  if (!(seconds > 0 && seconds <= WEEK_SECONDS)) throw new UsageError(`--expires takes up to ${WEEK_SECONDS} seconds.`);
  const { page, submit, log } = await serveApprovals({ port, folder: values.dir, lifetimeMs: seconds * 1000 }).catch(
    (error: Error) => {
      throw new ConfigurationError("setup", `The server cannot start: ${error.message}`);
    },
  );
  console.log(`Open this, and keep it to yourself:\n  ${page}\n`);
  console.log(`Give this to whatever runs programs. It can submit, but not approve:\n  SURETY_APPROVER=${submit}\n`);
  console.log(`Log: ${log}`);
  return 0;
}
