import { guaranteed } from "ts-surety";
import * as email from "../src/trusted/email.js";

// The name is never checked, so it can smuggle in a second address.
// expect refuted email.onlyDomain
export const alertTeam = guaranteed(
  [email.onlyDomain("example.com"), email.atMost(2)],
  async (team: string, summary: string, urgent: boolean): Promise<void> => {
    await email.send(`${team}@example.com`, summary);
    if (urgent) await email.send("oncall@example.com", `URGENT: ${summary}`);
  },
);
