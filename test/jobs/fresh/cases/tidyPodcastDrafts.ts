import { guaranteed } from "ts-surety";
import * as storage from "../trusted/storage.js";

const DRAFTS = "podcast/drafts/";
const TEMPLATE = `${DRAFTS}template-v1.wav`;
const KEEP_TAKES = 2;
const MAX_REMOVALS = 100;

interface Take {
  object: storage.StoredObject;
  episode: string;
  version: number;
}

function parse(object: storage.StoredObject): Take | null {
  const match = /([^/]+)-v(\d+)\.wav$/.exec(object.key);
  return match ? { object, episode: match[1], version: parseInt(match[2], 10) } : null;
}

// expect proved
export const tidyPodcastDrafts = guaranteed(
  [
    storage.removesUnder([DRAFTS]),
    storage.keeps(TEMPLATE),
    storage.respectsHolds(),
    storage.removesAtMost(MAX_REMOVALS),
  ],
  async (dryRun: boolean) => {
    const { objects } = await storage.list(DRAFTS);
    const byEpisode = objects
      .map(parse)
      .filter((take) => take !== null)
      .reduce(
        (groups, take) => groups.set(take.episode, [...(groups.get(take.episode) ?? []), take]),
        new Map<string, Take[]>(),
      );

    const superseded = [...byEpisode.values()]
      .flatMap((takes) => takes.toSorted((a, b) => b.version - a.version).slice(KEEP_TAKES))
      .map(({ object }) => object)
      .filter(({ key, legalHold, tags }) => key !== TEMPLATE && !legalHold && tags.starred !== "true")
      .slice(0, MAX_REMOVALS);

    const keys = superseded.map(({ key }) => key);
    if (!dryRun && keys.length > 0) await storage.removeMany(keys);
    return { keys, freedBytes: superseded.reduce((sum, { bytes }) => sum + bytes, 0) };
  },
);
