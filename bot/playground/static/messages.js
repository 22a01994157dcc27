// The transcript. Each message keeps its node, and is redrawn only when it changes.
import { download, picture, poll } from "./attachments.js";
import { dayNumber, dayOf, timeOf } from "./clock.js";
import { replyTo } from "./composer.js";
import { button, byId, element, redraw } from "./dom.js";
import { keyboardRows } from "./keyboard.js";
import { sendCrowd } from "./session.js";
import { authorOf, quote, richText } from "./text.js";
import { languageCode, script, word } from "./words.js";

const NEAR_END_PX = 40;

// The scroller is reversed: 0 is its end, and above that is negative.
const isAtEnd = () => byId("scroller").scrollTop > -NEAR_END_PX;
const nodeId = (message) => `message${message.chat.id}-${message.message_id}`;
const dayId = (message) => `day${message.chat.id}-${dayNumber(message.date)}`;

export function drawMessages(view) {
  const wanted = new Set([...view.messages.map(nodeId), ...view.messages.map(dayId)]);
  for (const node of [...byId("messages").children]) if (!wanted.has(node.id)) node.remove();
  const wasAtEnd = isAtEnd();
  view.messages.forEach((message, index) => {
    drawDay(message);
    const known = byId(nodeId(message));
    const node = known ?? byId("messages").appendChild(frame(nodeId(message)));
    node.className = side(message, view);
    fill(node, message, view, index);
    if (!known && !wasAtEnd) byId("news").hidden = false;
    if (!known && index === view.messages.length - 1 && message.prompt && view.can_write) replyTo(message);
  });
  hideNewsAtEnd();
}

function drawDay(message) {
  const id = dayId(message);
  const node = byId(id) ?? byId("messages").appendChild(element("p", { id, className: "day" }));
  redraw(node, languageCode(), () => [dayOf(message.date)]);
}

function side(message, view) {
  if (message.author === view.bot.id) return "bot";
  return message.author === view.member && !view.crowd && view.chat !== "channel" ? "mine" : "theirs";
}

function hideNewsAtEnd() {
  if (isAtEnd()) byId("news").hidden = true;
}

function frame(id) {
  const parts = ["bubble", "keyboard", "unheard"].map((className) => element("div", { className }));
  return element("article", { id }, ...parts);
}

// The keyboard is drawn apart, so that a tap on it survives an edit of the text above.
function fill(node, message, view, index) {
  const [bubble, keys, note] = node.children;
  redraw(bubble, [message.revision, view.member, languageCode()], () => contents(message, view, index));
  redraw(keys, message.reply_markup ?? null, () => keyboardRows(message));
  note.textContent = message.unheard ? word("unheard") : "";
}

function contents(message, view, index) {
  const replied = message.reply_to_message;
  // The bot's answer to the message just above it needs no quotation in a private chat.
  const obvious = view.chat === "private" && message.from.is_bot && replied?.message_id === view.messages[index - 1]?.message_id;
  const reactions = message.reactions.map((emoji) => element("span", { className: "reaction" }, emoji));
  return [byline(message, view), replied && !obvious && linkTo(replied), ...body(message), footer(message, view, reactions)];
}

// As in Telegram, a tap on a quotation goes to its message, such as a game's board.
function linkTo(message) {
  const onclick = () => byId(nodeId(message))?.scrollIntoView({ block: "end" });
  return button({ className: "jump", onclick }, quote(message));
}

function byline(message, view) {
  const name = view.chat !== "private" && authorOf(message);
  const via = message.via_bot && `${word("via")} @${message.via_bot.username}`;
  const text = [name, via].filter(Boolean).join(" ");
  return text && element("div", { className: `byline member-${message.from?.id}` }, text);
}

function body(message) {
  const text = message.text ?? message.caption;
  const entities = message.entities ?? message.caption_entities;
  return [
    message.photo && picture(message.photo.at(-1)),
    message.document && download(message.document),
    message.poll && poll(message),
    text && element("div", { className: "text", lang: script }, ...richText(text, entities)),
  ];
}

function replyButton(message, view) {
  if (view.crowd && view.chat === "group") {
    const onclick = () => sendCrowd("crowd_reply", { message: message.message_id });
    return button({ className: "reply", onclick }, word("crowdReply"));
  }
  return view.can_write && button({ className: "reply", onclick: () => replyTo(message) }, word("reply"));
}

function footer(message, view, reactions) {
  const time = timeOf(message.date);
  return element(
    "footer",
    {},
    ...reactions,
    replyButton(message, view),
    element("time", {}, message.edit_date ? `${word("edited")} ${time}` : time),
  );
}

byId("scroller").addEventListener("scroll", hideNewsAtEnd);
byId("news").onclick = () => (byId("scroller").scrollTop = 0);
