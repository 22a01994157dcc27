// The world's clock, and skipping it forward. Every time on the page is in the bot's default zone.
import { byId } from "./dom.js";
import { act } from "./session.js";
import { languageCode, word } from "./words.js";

const ZONE = "Asia/Shanghai";
const ZONE_SECONDS = 8 * 3600;
const TICK_MS = 1000;

// The world's time less the browser's, in seconds.
let lead = null;

function date(seconds, options) {
  const locale = languageCode() === "en" ? "en-GB" : languageCode();
  const shown = { timeZone: ZONE, month: "short", day: "numeric", weekday: "short", ...options };
  return new Date(seconds * 1000).toLocaleDateString(locale, shown);
}

export const dayNumber = (seconds) => Math.floor((seconds + ZONE_SECONDS) / 86400);
export const dayOf = (seconds) => date(seconds, { year: "numeric" });
export const timeOf = (seconds) => new Date((seconds + ZONE_SECONDS) * 1000).toISOString().slice(11, 16);

export function drawClock({ now, hours_left: left, room }) {
  lead = now - Date.now() / 1000;
  tick();
  byId("zone").hidden = left > 0;
  const span = left < 48 ? word("hours", left) : word("days", Math.round(left / 24));
  Object.assign(byId("skipping"), { hidden: !left, textContent: word("skipping", span) });
  for (const skip of byId("skips").children) skip.disabled = Number(skip.dataset.hours) > room;
}

function tick() {
  if (lead === null) return;
  const now = Date.now() / 1000 + lead;
  byId("now").textContent = `${date(now)} ${timeOf(now)}`;
}

for (const skip of byId("skips").children) skip.onclick = () => act("skip", { hours: Number(skip.dataset.hours) });
byId("skipping").onclick = () => act("stop_skipping", {});
setInterval(tick, TICK_MS);
