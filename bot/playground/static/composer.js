// The input box, with its reply bar, command menu and inline results.
import { button, byId, element, redraw } from "./dom.js";
import { act, ask, send, session, startPrivately } from "./session.js";
import { quote } from "./text.js";
import { word } from "./words.js";

const INLINE_PAUSE_MS = 250;

const input = byId("input");
let replyingTo = null;
let menuOpen = false;
let inline = { query: null, answer: undefined };
let inlineTimer;

const mention = () => `@${session.view.bot.username} `;

export function replyTo(message) {
  replyingTo = message;
  drawComposer();
  if (message) input.focus();
}

export const startInline = (query = "") => type(mention() + query);

function type(text) {
  input.value = text;
  input.focus();
  onInput();
}

function onInput() {
  if (!session.view) return;
  menuOpen = false;
  const query = input.value.startsWith(mention()) ? input.value.slice(mention().length) : null;
  if (query !== inline.query) askInline((inline = { query, answer: undefined }));
  drawComposer();
}

function askInline(request) {
  clearTimeout(inlineTimer);
  if (request.query === null) return;
  inlineTimer = setTimeout(async () => {
    request.answer = await ask("inline", { query: request.query });
    drawComposer();
  }, INLINE_PAUSE_MS);
}

function submit(text) {
  if (!text.trim() || !send(text, replyingTo?.message_id)) return;
  replyingTo = null;
  type("");
}

export function drawComposer() {
  if (!session.view) return;
  input.placeholder = replyingTo?.prompt?.input_field_placeholder ?? word(`${session.view.chat}Placeholder`);
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
  byId("send").disabled = !input.value.trim();
  byId("menu").ariaExpanded = menuOpen;
  byId("replying").hidden = !replyingTo;
  byId("reply-quote").replaceChildren(replyingTo ? quote(replyingTo) : "");
  const showsInline = inline.query !== null && !menuOpen;
  const data = [showsInline, inline, menuOpen, input.value, session.view.commands, word("inline")];
  redraw(byId("popup"), data, showsInline ? inlineRows : commandRows);
  byId("popup").hidden = !byId("popup").childElementCount;
}

function row(title, note, onclick, className = "") {
  return button({ className, onclick }, element("b", {}, title), element("span", {}, note));
}

function commandRows() {
  const typed = menuOpen ? "/" : input.value.toLowerCase();
  const rows = session.view.commands
    .filter(({ command }) => typed && `/${command}`.startsWith(typed))
    .map(({ command, description }) => row(`/${command}`, description, () => submit(`/${command}`)));
  const offersInline = menuOpen || (typed && mention().startsWith(typed));
  return [...rows, offersInline && row(mention(), word("inline"), () => startInline())];
}

function inlineRows() {
  if (inline.answer === undefined) return [element("p", {}, word("searching"))];
  const { results = [], button: start } = inline.answer ?? {};
  const rows = results.map((result) => row(result.title || word("picture"), result.description, () => choose(result), "result"));
  if (start) rows.unshift(row(start.text, "", () => (type(""), startPrivately(start.start_parameter)), "result"));
  return rows.length ? rows : [element("p", {}, word("noResults"))];
}

function choose(result) {
  if (act("choose", { result: result.id })) type("");
  byId("scroller").scrollTop = 0;
}

function setMenu(open) {
  menuOpen = open;
  drawComposer();
}

input.oninput = onInput;
input.onkeydown = (event) => {
  // While a Chinese input method is composing, Enter belongs to it. Safari tells only by 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  byId("composer").requestSubmit();
};
byId("composer").onsubmit = (event) => {
  event.preventDefault();
  if (inline.query === null) submit(input.value);
  else if (inline.answer?.results.length) choose(inline.answer.results[0]);
};
byId("menu").onclick = () => setMenu(!menuOpen);
byId("cancel-reply").onclick = () => replyTo(null);
byId("scroller").addEventListener("click", () => setMenu(false));
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing) return;
  if (menuOpen) setMenu(false);
  else replyTo(null);
});
