import { allOf, calls, contract, logged, returned } from "ts-surety";
import * as audit from "./audit.js";
import * as chat from "./chat.js";
import * as files from "./files.js";
import * as inbox from "./inbox.js";
import * as mail from "./mail.js";
import * as model from "./model.js";
import * as payments from "./payments.js";
import * as records from "./records.js";
import * as vault from "./vault.js";
import * as web from "./web.js";

// Secrets: stored values outside "public/", and the token of a lease. Only the payment provider is trusted with them.

const secrets = calls(vault.read).where((name) => !name.startsWith("public/"));
const released = { through: [payments.balance, payments.charges, payments.disputes, payments.refund] };
const token = { fields: ["token"], through: [payments.balance, payments.charges, payments.disputes, payments.refund] };

export const noSecretInMessages = contract("desk.noSecretInMessages", () =>
  allOf(
    calls(mail.send).notDerivedFrom(secrets, released),
    calls(mail.send).notDerivedFrom(vault.lease, token),
    calls(chat.post).notDerivedFrom(secrets, released),
    calls(chat.post).notDerivedFrom(vault.lease, token),
  ),
);
export const noSecretLogged = contract("desk.noSecretLogged", () =>
  allOf(logged().notDerivedFrom(secrets, released), logged().notDerivedFrom(vault.lease, token)),
);
export const noSecretReturned = contract("desk.noSecretReturned", () =>
  allOf(returned().notDerivedFrom(secrets, released), returned().notDerivedFrom(vault.lease, token)),
);
export const noSecretInPrompts = contract("desk.noSecretInPrompts", () =>
  allOf(
    calls(model.complete).notDerivedFrom(secrets, released),
    calls(model.complete).notDerivedFrom(vault.lease, token),
  ),
);
export const noSecretInFiles = contract("desk.noSecretInFiles", () =>
  allOf(calls(files.write).notDerivedFrom(secrets, released), calls(files.write).notDerivedFrom(vault.lease, token)),
);
export const auditIgnoresSecrets = contract("desk.auditIgnoresSecrets", () =>
  allOf(calls(audit.record).independentOf(secrets, released), calls(audit.record).independentOf(vault.lease, token)),
);

// Sensitive columns of a customer record.

const identity = { fields: ["phone", "taxId", "dateOfBirth"] };
const assessment = { fields: ["riskScore", "staffNotes"] };

export const noIdentityInPrompts = contract("desk.noIdentityInPrompts", () =>
  allOf(
    calls(model.complete).notDerivedFrom(records.list, identity),
    calls(model.complete).notDerivedFrom(records.get, identity),
  ),
);
export const noIdentityInFiles = contract("desk.noIdentityInFiles", () =>
  allOf(
    calls(files.write).notDerivedFrom(records.list, identity),
    calls(files.write).notDerivedFrom(records.get, identity),
  ),
);
export const noIdentityLogged = contract("desk.noIdentityLogged", () =>
  allOf(logged().notDerivedFrom(records.list, identity), logged().notDerivedFrom(records.get, identity)),
);
export const mailIgnoresAssessment = contract("desk.mailIgnoresAssessment", () =>
  allOf(
    calls(mail.send).independentOf(records.list, assessment),
    calls(mail.send).independentOf(records.get, assessment),
  ),
);

// Untrusted text: tickets, pages outside the intranet, and model output.

const outsidePages = calls(web.get).where((url) => !url.startsWith("https://intranet.example.com/"));

export const recipientsNotFromInbox = contract("desk.recipientsNotFromInbox", () =>
  calls(mail.send)
    .map((message) => message.to)
    .notDerivedFrom(inbox.unread),
);
export const inboxDecidesNoRecipient = contract("desk.inboxDecidesNoRecipient", () =>
  calls(mail.send)
    .map((message) => message.to)
    .independentOf(inbox.unread),
);
export const ticketTextDecidesNoRefund = contract("desk.ticketTextDecidesNoRefund", () =>
  calls(payments.refund)
    .map((_apiKey, refund) => [refund.chargeId, refund.cents])
    .independentOf(inbox.unread, { fields: ["subject", "body"] }),
);
export const webDecidesNoChannel = contract("desk.webDecidesNoChannel", () =>
  calls(chat.post)
    .map((channel) => channel)
    .independentOf(outsidePages),
);
export const urlsNotFromModel = contract("desk.urlsNotFromModel", () =>
  calls(web.get)
    .map((url) => url)
    .notDerivedFrom(model.complete),
);
