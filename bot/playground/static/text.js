// Text with Telegram's entities. Their offsets are UTF-16 units, as JavaScript's are.
import { button, element } from "./dom.js";
import { follow, send } from "./session.js";
import { word } from "./words.js";

const TAGS = {
  bold: "b",
  italic: "i",
  underline: "u",
  strikethrough: "s",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};

export function richText(text, entities = [], start = 0, end = text.length) {
  const nodes = [];
  const rest = [...entities];
  while (rest.length) {
    const entity = rest.shift();
    const from = Math.max(entity.offset, start);
    const to = Math.max(from, Math.min(entity.offset + entity.length, end));
    const inner = rest.splice(0, rest.filter((other) => other.offset < to).length);
    nodes.push(text.slice(start, from), styled(entity, richText(text, inner, from, to)));
    start = to;
  }
  return [...nodes, text.slice(start, end)];
}

function styled(entity, children) {
  if (entity.type === "bot_command") {
    return button({ className: "link", onclick: (event) => send(event.currentTarget.textContent) }, ...children);
  }
  if (entity.type === "text_link") {
    return button({ className: "link", title: entity.url, onclick: () => follow(entity.url) }, ...children);
  }
  if (entity.type === "mention") {
    return element("span", { className: "mention" }, ...children);
  }
  if (entity.type === "spoiler") {
    return element("span", { className: "spoiler", tabIndex: 0 }, ...children);
  }
  return element(TAGS[entity.type] ?? "span", {}, ...children);
}

export const authorOf = (message) => {
  if (!message.from) return word("channelTitle");
  return message.from.is_bot ? word("name") : message.from.first_name;
};

export function quote(message) {
  const summary = message.text ?? message.caption ?? message.poll?.question ?? message.document?.file_name;
  return element(
    "div",
    { className: "quote" },
    element("b", {}, authorOf(message)),
    element("span", {}, summary ?? word("picture")),
  );
}
