// The frame around the transcript: chats, members, status and the welcome.
import { drawClock } from "./clock.js";
import { drawComposer, replyTo } from "./composer.js";
import { button, byId, element, redraw } from "./dom.js";
import { drawMessages } from "./messages.js";
import { connect, look, send, session } from "./session.js";
import { switchLanguage, translatePage, word } from "./words.js";

const titles = () => word("titles").split(" ");
const GROUP_COMMANDS = ["poem", "relay", "vote", "contest"];
const LINK = "/link @shikan";

let shownSeat;
let typingTimer;

function draw() {
  const { view } = session;
  drawStatus(view?.busy_seconds ?? 0);
  byId("refused").hidden = !session.refused;
  if (!view) return;
  drawSeat(view);
  drawClock(view.clock);
  drawWelcome(view);
  drawMessages(view);
  drawComposer();
}

function drawStatus(busySeconds) {
  const activity = busySeconds ? "typing" : "online";
  const status = !session.connected ? "offline" : session.view?.bot.started ? activity : "starting";
  Object.assign(byId("status"), { textContent: word(status), className: status });
  byId("typing").hidden = status !== "typing";
  clearTimeout(typingTimer);
  if (busySeconds) typingTimer = setTimeout(drawStatus, busySeconds * 1000, 0);
}

function drawSeat(view) {
  const seat = `${view.chat} ${view.member}`;
  if (seat !== shownSeat) {
    if (shownSeat) replyTo(null);
    shownSeat = seat;
    byId("scroller").scrollTop = 0;
  }
  document.body.className = view.chat;
  for (const tab of byId("chats").children) tab.ariaPressed = tab.dataset.chat === view.chat;
  const members = [...view.members, { id: view.crowd_id, name: word("crowd") }];
  redraw(byId("members"), [view.member, members], () =>
    members.map(({ id, name }) =>
      button({ className: `member-${id}`, ariaPressed: id === view.member, onclick: () => look({ member: id }) }, name),
    ),
  );
}

function drawWelcome(view) {
  byId("welcome").className = view.messages.length ? "" : "alone";
  byId("headline").textContent = word(`${view.chat}Headline`);
  // As in Telegram, the bot's description fills an empty private chat.
  const description = view.chat === "private" && !view.messages.length && view.description;
  byId("invitation").textContent = description || word(`${view.chat}Invitation`);
  byId("bio").textContent = view.short_description;
  redraw(byId("suggestions"), [view.chat, view.commands, view.can_write, word("poem")], () => suggestions(view));
}

function suggestions(view) {
  if (view.chat === "private") return titles().map((title) => button({ onclick: () => send(title) }, title));
  if (view.chat === "channel") return [button({ onclick: linkChannel }, element("small", {}, word("linkInGroup")), LINK)];
  return view.can_write ? groupSuggestions(view) : [];
}

function linkChannel() {
  look({ chat: "group", member: session.view.members[0].id });
  send(LINK);
}

function groupSuggestions(view) {
  const games = GROUP_COMMANDS.map((name, index) => [name, word("groupTitles").split(" ")[index]]);
  const club = [["daily", "08:00"], ["weekly", word("weeklyTime")], ["anthology", ""]];
  return [...games, ...club]
    .filter(([name]) => view.commands.some(({ command }) => command === name))
    .map(([name, rest]) =>
      button({ className: rest ? "" : "bare", onclick: () => send(`/${name} ${rest}`) }, element("small", {}, word(name)), rest),
    );
}

for (const tab of byId("chats").children) tab.onclick = () => look({ chat: tab.dataset.chat });
byId("language").onclick = () => {
  switchLanguage();
  translatePage();
  look();
};
translatePage();
connect(draw);
