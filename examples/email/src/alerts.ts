import { guaranteed } from "ts-surety";
import * as email from "./trusted/email.js";

export const alertTeam = guaranteed(
  [email.onlyDomain("example.com"), email.atMost(2)],
  async (team: string, summary: string, urgent: boolean): Promise<void> => {
    if (!/^[a-z]+$/.test(team)) throw new Error("A team's name is lower-case letters.");
    await email.send(`${team}@example.com`, summary);
    if (urgent) await email.send("oncall@example.com", `URGENT: ${summary}`);
  },
);
