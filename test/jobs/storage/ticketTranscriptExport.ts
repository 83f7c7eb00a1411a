import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";
import * as tickets from "../trusted/tickets.js";

const ROOT = "exports/support/";
const MAX_CHARACTERS = 2_000_000;

function slug(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]+/g, "-");
}

function transcript(ticket: tickets.Ticket): string {
  const comments = ticket.comments.map(({ author, at, body }) => `## ${author}, ${at}\n\n${body.trim()}`);
  return [`# ${ticket.subject}`, ...comments].join("\n\n");
}

// expect proved
export const ticketTranscriptExport = guaranteed(
  [storage.writesUnder(ROOT), storage.noTraversal(), storage.charactersAtMost(MAX_CHARACTERS)],
  async (customerId: string) => {
    const history = (await tickets.search({ status: "solved" })).filter((t) => t.requester.customerId === customerId);
    const folder = `${ROOT}${slug(customerId)}`;
    const omitted: number[] = [];
    let room = MAX_CHARACTERS;

    for (const ticket of history) {
      const body = transcript(ticket);
      if (body.length > room) {
        omitted.push(ticket.id);
        continue;
      }
      room -= body.length;
      await storage.write(`${folder}/ticket-${ticket.id}.md`, body, { contentType: "text/markdown" });
    }
    return { folder, omitted };
  },
);
