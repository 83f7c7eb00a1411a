// Starts a bridge, runs one job against it, and shows what the bridge received: `node out/src/main.js [JOB]`.
import { SuretyError } from "ts-surety";
import { startBridge } from "./bridge.js";
import { miscasedDoor, miscasedZone, warmUp } from "./jobs.js";
import { connect } from "./trusted/client.js";

const jobs = new Map(Object.entries({ warmUp, miscasedZone, miscasedDoor }));
const job = jobs.get(process.argv[2] ?? "warmUp");
if (!job) throw new Error(`The jobs are ${[...jobs.keys()].join(", ")}.`);

const bridge = await startBridge();
connect(bridge.url);
try {
  await job();
} catch (error) {
  if (!(error instanceof SuretyError)) throw error;
  console.log(`refused (${error.code}): ${error.message}`);
  process.exitCode = 1;
} finally {
  bridge.close();
}
const front = bridge.doors.get("front") ? "locked" : "unlocked";
console.log(`writes: ${bridge.writes.length}, dining room: ${bridge.zones.get("dining room")}, front door: ${front}`);
