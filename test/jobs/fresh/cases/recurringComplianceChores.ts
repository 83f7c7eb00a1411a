import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

interface Chore {
  title: string;
  everyMonths: number;
  priority: tickets.Priority;
  steps: string[];
}

const CHORES: Chore[] = [
  { title: "Review admin access", everyMonths: 3, priority: "high", steps: ["Export the list", "Confirm with owners"] },
  { title: "Test the backup restore", everyMonths: 1, priority: "normal", steps: ["Restore", "Compare row counts"] },
  { title: "Update the supplier register", everyMonths: 6, priority: "low", steps: ["Check contracts"] },
  { title: "Renew the insurance policy", everyMonths: 12, priority: "normal", steps: ["Get quotes", "Sign"] },
];

// expect proved
export const recurringComplianceChores = guaranteed(
  [
    tickets.uniqueSubjects(),
    tickets.createsAtMost(4),
    tickets.assignsOnly(["compliance-desk"]),
    tickets.closesAtMost(0),
  ],
  async () => {
    const now = new Date();
    const period = `${now.getUTCFullYear()}-${String(now.getUTCMonth() + 1).padStart(2, "0")}`;
    const statuses: tickets.Status[] = ["new", "open", "waiting", "solved"];
    const filed = (await Promise.all(statuses.map((status) => tickets.search({ status, label: "chore" })))).flat();
    const subjects = new Set(filed.map(({ subject }) => subject));

    const created: number[] = [];
    for (const { title, everyMonths, priority, steps } of CHORES) {
      const subject = `[${period}] ${title}`;
      if (now.getUTCMonth() % everyMonths !== 0 || subjects.has(subject)) continue;
      subjects.add(subject);

      const { id } = await tickets.create({ subject, priority, body: steps.map((step) => `- [ ] ${step}`).join("\n") });
      await tickets.change(id, { assignee: "compliance-desk", labels: ["chore"] });
      created.push(id);
    }
    return created;
  },
);
