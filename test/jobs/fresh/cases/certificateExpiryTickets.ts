import { guaranteed } from "ts-surety";
import * as tickets from "../trusted/tickets.js";

interface Certificate {
  host: string;
  notAfter: string;
}

const MAX_TICKETS = 20;

const daysLeft = ({ notAfter }: Certificate) => Math.floor((Date.parse(notAfter) - Date.now()) / 86_400_000);

function priorityFor(days: number): tickets.Priority {
  if (days <= 3) return "urgent";
  return days <= 14 ? "high" : "normal";
}

// expect proved
export const certificateExpiryTickets = guaranteed(
  [tickets.uniqueSubjects(), tickets.createsAtMost(MAX_TICKETS)],
  async (certificates: Certificate[]) => {
    const statuses: tickets.Status[] = ["new", "open", "waiting"];
    const existing = await Promise.all(statuses.map((status) => tickets.search({ status })));
    const subjects = new Set(existing.flat().map(({ subject }) => subject));

    const expiring = certificates.filter((cert) => daysLeft(cert) <= 30).sort((a, b) => daysLeft(a) - daysLeft(b));
    const ids: number[] = [];
    for (const cert of expiring) {
      if (ids.length >= MAX_TICKETS) break;
      const subject = `Renew the certificate for ${cert.host}`.substring(0, 120);
      if (subjects.has(subject)) continue;
      subjects.add(subject);
      const { id } = await tickets.create({
        subject,
        body: `The certificate for ${cert.host} expires on ${cert.notAfter}.`,
        priority: priorityFor(daysLeft(cert)),
      });
      ids.push(id);
    }
    return ids;
  },
);
