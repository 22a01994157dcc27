// The inline buttons under a message.
import { startInline } from "./composer.js";
import { button, element } from "./dom.js";
import { showAlert, toast } from "./notices.js";
import { ask, follow, look, session } from "./session.js";
import { word } from "./words.js";

export function keyboardRows(message) {
  const rows = message.reply_markup?.inline_keyboard ?? [];
  return rows.map((row) => element("div", {}, ...row.map((key) => keyButton(message, key))));
}

function keyButton(message, key) {
  const onclick = async ({ currentTarget: node }) => {
    node.ariaBusy = true;
    await press(message, key).finally(() => (node.ariaBusy = false));
  };
  return button({ onclick, className: "callback_data" in key ? "" : "leads-away" }, key.text);
}

async function press(message, key) {
  if ("callback_data" in key && session.view.crowd?.busy) {
    toast(word("crowdBusy"));
  } else if ("callback_data" in key) {
    show(await ask("press", { message: message.message_id, data: key.callback_data }));
  } else if (key.url) {
    follow(key.url);
  } else if (key.copy_text) {
    await navigator.clipboard.writeText(key.copy_text.text);
    toast(word("copied"));
  } else if ("switch_inline_query_current_chat" in key) {
    startInline(key.switch_inline_query_current_chat);
  } else {
    // Telegram would ask which chat to share in. Here there is one.
    look({ chat: "group" });
    startInline(key.switch_inline_query ?? key.switch_inline_query_chosen_chat.query);
  }
}

function show(answer) {
  if (!answer) toast(word("noAnswer"));
  else if (answer.url) follow(answer.url);
  else if (answer.text) (answer.alert ? showAlert : toast)(answer.text);
}
