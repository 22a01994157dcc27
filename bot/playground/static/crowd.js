// What the crowd has done, in a line.
import { word } from "./words.js";

const DEEDS = { opened: "crowdOpened", poems: "crowdPoems", votes: "crowdVotes" };

export function crowdNote({ busy, done, toast }, chat) {
  const deeds = Object.entries(DEEDS).filter(([deed]) => done[deed]);
  const counts = deeds.map(([deed, key]) => word(key, done[deed])).join(" · ");
  if (busy) return counts ? `${counts}…` : word("crowdBusy");
  const hint = word(chat === "group" ? "crowdHint" : "crowdChannelHint");
  return [counts || hint, toast && word("crowdToast", toast)].filter(Boolean).join("\n");
}
