// Where information may go among the other bundled layers. It has no effects of its own.
import { allOf, type AnyCallable, type Calls, calls, contract, logged, returned } from "../index.js";
import * as db from "./db.js";
import * as email from "./email.js";
import * as env from "./env.js";
import * as fs from "./fs.js";
import * as http from "./http.js";
import { isAnyOf } from "./internal/variables.js";
import { run } from "./process.js";

type Arguments = Calls<unknown[]>;

const callsOf = (effects: readonly AnyCallable[]): Arguments =>
  effects.map((each) => calls(each as never) as Arguments).reduce((all, each) => all.concat(each));

const ON_ONE_PATH = [fs.read, fs.readBytes, fs.list, fs.stat, fs.write, fs.writeBytes, fs.append, fs.mkdir, fs.remove];
const ON_TWO_PATHS = [fs.copy, fs.move];
const OUTLETS = [email.send, run, ...ON_ONE_PATH, ...ON_TWO_PATHS];

/** In any letter case. Whoever answers a request is trusted not to send them back. */
export const variablesOnlyTo = contract(
  "flows.variablesOnlyTo",
  (names: readonly string[], origins: readonly string[]) => {
    const reads = calls(env.read).concat(calls(env.readOptional));
    const secrets = reads.where((name) => isAnyOf(name, names));
    const elsewhere = calls(http.request).where((_method, url) => !origins.some((origin) => http.isAt(url, origin)));
    const outlets = callsOf([...OUTLETS, db.selectRows, db.insert, db.update, db.remove]);
    return allOf(
      logged().notDerivedFrom(secrets, { through: [http.request] }),
      outlets.concat(elsewhere as unknown as Arguments).notDerivedFrom(secrets, { through: [http.request] }),
    );
  },
  {
    says: (names, origins) =>
      `Puts nothing computed from ${names.join(", ")} in a log, email, file, command, query or request, but for requests to [${origins.join(", ")}], which are trusted not to answer with it`,
  },
);

/** In any table. */
export const columnsStayIn = contract(
  "flows.columnsStayIn",
  (columns: readonly string[]) =>
    allOf(
      logged().notDerivedFrom(db.selectRows, { fields: columns }),
      returned().notDerivedFrom(db.selectRows, { fields: columns }),
      callsOf([...OUTLETS, http.request]).notDerivedFrom(db.selectRows, { fields: columns }),
    ),
  {
    says: (columns) =>
      `Puts nothing computed from the columns ${columns.join(", ")} in a log, email, file, command or request, nor returns or throws it`,
  },
);

export const noFetchedTargets = contract(
  "flows.noFetchedTargets",
  () =>
    callsOf([...ON_TWO_PATHS, run])
      .concat(callsOf(ON_ONE_PATH).map((path) => path))
      .concat(calls(email.send).map(({ to, cc, bcc }): unknown => [to, cc, bcc]))
      .concat(calls(http.request).map((_method, url): unknown => url))
      .notDerivedFrom(http.request),
  { says: () => "Computes no recipient, path, URL or command from a response" },
);
