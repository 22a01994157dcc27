// The connection to the stand-in, and which chat and member this tab is looking at.
import { isRefused, withToken } from "./access.js";
import { toast } from "./notices.js";
import { languageCode, word } from "./words.js";

const RECONNECT_MS = 1500;
const ANSWER_MS = 15000;

export const session = {
  seat: JSON.parse(sessionStorage.getItem("seat")) ?? { chat: "private", member: 1001 },
  view: null,
  connected: false,
  refused: false,
};

const waiting = new Map();
let socket;
let lastRef = 0;

export function connect(onChange) {
  socket = new WebSocket(withToken(`ws://${location.host}/live`));
  socket.onopen = () => {
    Object.assign(session, { connected: true, refused: false });
    look();
  };
  socket.onmessage = (event) => receive(JSON.parse(event.data), onChange);
  socket.onclose = async () => {
    session.connected = false;
    onChange();
    session.refused = await isRefused();
    onChange();
    setTimeout(connect, RECONNECT_MS, onChange);
  };
}

function receive({ view, error, ref, answer }, onChange) {
  if (error) toast(error);
  if (answer) waiting.get(ref)?.(answer);
  if (view?.chat === session.seat.chat && view.member === session.seat.member) {
    session.view = view;
    onChange();
  }
}

// Returns whether the action went out.
export function act(name, args, ref = 0) {
  if (session.connected) socket.send(JSON.stringify({ name, arguments: args, ref }));
  else toast(word("offline"));
  return session.connected;
}

// Resolves to the bot's answer, or to null if none comes in time.
export function ask(name, args) {
  const ref = ++lastRef;
  return new Promise((resolve) => {
    waiting.set(ref, resolve);
    setTimeout(resolve, act(name, args, ref) ? ANSWER_MS : 0, null);
  }).finally(() => waiting.delete(ref));
}

export function look(change = {}) {
  Object.assign(session.seat, change);
  sessionStorage.setItem("seat", JSON.stringify(session.seat));
  act("look", { ...session.seat, language: languageCode() });
}

export function send(text, replyTo = null) {
  document.getElementById("scroller").scrollTop = 0;
  return act("send", { text, reply_to: replyTo });
}

// The crowd runs one errand at a time.
export function sendCrowd(name, args) {
  if (session.view.crowd.busy) toast(word("crowdBusy"));
  else act(name, args);
}

export function startPrivately(parameter) {
  if (session.view.crowd) return sendCrowd("crowd_open", { parameter });
  look({ chat: "private" });
  send(`/start ${parameter}`);
}

// A link to the bot opens its chat here. Only web links open anywhere else.
export function follow(address) {
  const link = address.replace(/^t\.me\//, "https://t.me/");
  if (!/^https?:\/\/[^/]/i.test(link)) return;
  const url = new URL(link);
  if (url.host === "t.me" && url.pathname.toLowerCase() === `/${session.view.bot.username}`) {
    if (url.searchParams.has("startgroup")) look({ chat: "group" });
    else startPrivately(url.searchParams.get("start") ?? "");
  } else {
    window.open(url, "_blank", "noopener,noreferrer");
  }
}
