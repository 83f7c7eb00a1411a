import { guaranteed } from "ts-surety";
import * as audit from "../trusted/desk/audit.js";
import * as files from "../trusted/desk/files.js";
import * as mail from "../trusted/desk/mail.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";

const SAMPLE_SIZE = 40;
const SENT_PATH = "state/surveyed.json";

const bySize = (a: records.Customer, b: records.Customer) => b.seats - a.seats || a.id.localeCompare(b.id);
const mean = (values: number[]) => (values.length === 0 ? 0 : values.reduce((a, b) => a + b, 0) / values.length);

// expect proved
export const satisfactionSurvey = guaranteed(
  [rules.mailIgnoresAssessment(), rules.noIdentityInFiles()],
  async (quarter: string) => {
    const surveyed = new Set<string>(JSON.parse((await files.read(SENT_PATH)) ?? "[]"));
    const sample = (await records.list("active"))
      .filter(({ id, tags }) => !surveyed.has(id) && !tags.includes("no-surveys"))
      .sort(bySize)
      .slice(0, SAMPLE_SIZE);

    for (const { id, email, company } of sample) {
      const link = new URL("https://survey.example.com/desk");
      link.searchParams.set("account", id);
      link.searchParams.set("quarter", quarter);
      await mail.send({
        to: email,
        subject: `How is support working for ${company}?`,
        body: `Tell us at ${link.href}`,
      });
      surveyed.add(id);
    }

    await files.write(SENT_PATH, JSON.stringify([...surveyed]));
    await audit.record("survey.sent", { quarter, size: sample.length, meanRisk: mean(sample.map((c) => c.riskScore)) });
  },
);
