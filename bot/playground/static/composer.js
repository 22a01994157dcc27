// The input box, with its reply bar, command menu and inline results.
import { crowdNote } from "./crowd.js";
import { button, byId, element, redraw } from "./dom.js";
import { act, ask, look, send, session, startPrivately } from "./session.js";
import { quote } from "./text.js";
import { word } from "./words.js";

const INLINE_PAUSE_MS = 250;

const input = byId("input");
// A phone's keyboard has no Shift+Enter, so there Enter starts a line and the button sends.
const touchscreen = matchMedia("(pointer: coarse)");
const draft = JSON.parse(sessionStorage.getItem("draft")) ?? { text: "", replyingTo: null };
input.value = draft.text;
let { replyingTo } = draft;
let menuOpen = false;
let inline = { query: null, answer: undefined };
let inlineTimer;

const mention = () => `@${session.view.bot.username} `;

export function replyTo(message) {
  replyingTo = message;
  drawComposer();
  if (message) input.focus();
}

export function startInline(query = "") {
  // The crowd has no input box.
  if (session.view.crowd) look({ member: session.view.members[0].id });
  type(mention() + query);
}

function type(text) {
  input.value = text;
  input.focus();
  onInput();
}

function onInput() {
  menuOpen = false;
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

// A command from the menu leaves the draft alone. One that was being typed is the draft.
function runCommand(command) {
  if (!menuOpen || /^\/\w*$/.test(input.value)) return submit(command);
  send(command);
  setMenu(false);
}

function clearChats() {
  if (confirm(word("clearQuestion")) && act("clear", {})) replyingTo = null;
  setMenu(false);
}

export function drawComposer() {
  sessionStorage.setItem("draft", JSON.stringify({ text: input.value, replyingTo }));
  if (!session.view) return;
  drawNote(session.view);
  const query = session.view.can_write && input.value.startsWith(mention()) ? input.value.slice(mention().length) : null;
  if (query !== inline.query) askInline((inline = { query, answer: undefined }));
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
  byId("popup").hidden = !byId("popup").childElementCount || !session.view.can_write;
}

// Subscribers and the crowd have a note in place of the input box.
function drawNote({ can_write: canWrite, crowd, chat }) {
  byId("entry").hidden = !canWrite;
  byId("note").hidden = canWrite;
  const note = crowd ? crowdNote(crowd, chat) : word("subscriber");
  redraw(byId("note"), note, () => [note]);
}

function row(title, note, onclick, className = "") {
  return button({ className, onclick }, element("b", {}, title), element("span", {}, note));
}

function commandRows() {
  const typed = menuOpen ? "/" : input.value.toLowerCase();
  const rows = session.view.commands
    .filter(({ command }) => typed && `/${command}`.startsWith(typed))
    .map(({ command, description }) => row(`/${command}`, description, () => runCommand(`/${command}`)));
  const offersInline = menuOpen || (typed && mention().startsWith(typed));
  const query = menuOpen ? (inline.query ?? input.value) : "";
  return [
    ...rows,
    offersInline && row(mention(), word("inline"), () => startInline(query)),
    menuOpen && row(word("clear"), word("clearNote"), clearChats),
  ];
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
  if (touchscreen.matches) return;
  event.preventDefault();
  byId("composer").requestSubmit();
};
byId("composer").onsubmit = (event) => {
  event.preventDefault();
  // In the group, sending "@lingxi_bot …" mentions the bot. A tap on a result shares that instead.
  if (inline.query === null || session.view.chat === "group") submit(input.value);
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
