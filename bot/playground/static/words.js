const WORDS = {
  zh: {
    name: "灵犀",
    otherLanguage: "English",
    chats: "对话",
    private: "私聊",
    privateNote: "你出题，灵犀写诗",
    group: "诗社",
    groupNote: "四位成员，一起写",
    speakAs: "我是",
    about: "这是在你电脑上运行的试玩页，用的是真正的机器人和模型，不需要 Telegram 账号。",
    privateHeadline: "给我一个题目",
    privateInvitation: "我来写一首现代诗。平和还是奇崛，由你说了算。",
    groupHeadline: "一起写一首",
    groupInvitation: "切换身份，扮演每一位成员。在群里，灵犀只看得到命令、按钮和给它的回复。",
    privatePlaceholder: "写下题目，比如“渡口”",
    groupPlaceholder: "输入命令，或回复灵犀",
    poem: "写诗",
    relay: "联句",
    vote: "投票选句",
    contest: "诗会",
    online: "在线",
    starting: "正在启动…",
    typing: "正在写…",
    offline: "连接已断开，正在重连…",
    messages: "消息",
    message: "消息内容",
    menu: "命令菜单",
    inline: "在任何对话里分享一首诗",
    searching: "正在写…",
    noResults: "没有结果",
    send: "发送",
    reply: "回复",
    cancelReply: "取消回复",
    ok: "好",
    edited: "已编辑",
    via: "通过",
    picture: "图片",
    copied: "已复制",
    noAnswer: "灵犀没有回应，请再试一次。",
    unheard: "灵犀看不到这条消息，请回复它或使用命令",
    poll: "投票",
    pollClosed: "最终结果",
    votes: "票数：",
  },
  en: {
    name: "Lingxi",
    otherLanguage: "中文",
    chats: "Chats",
    private: "Private",
    privateNote: "Your title, Lingxi's poem",
    group: "Group",
    groupNote: "Four members, one poem",
    speakAs: "Speak as",
    about: "This playground runs the real bot and model on your computer. It needs no Telegram account.",
    privateHeadline: "Give me a title",
    privateInvitation: "I will write a modern Chinese poem, as calm or as wild as you like.",
    groupHeadline: "Write one together",
    groupInvitation: "Switch between the members to play them all. In a group, Lingxi sees only commands, buttons and replies to it.",
    privatePlaceholder: "A Chinese title, such as 渡口",
    groupPlaceholder: "A command, or a reply to Lingxi",
    poem: "Poem",
    relay: "Relay",
    vote: "Vote",
    contest: "Contest",
    online: "online",
    starting: "starting…",
    typing: "writing…",
    offline: "reconnecting…",
    messages: "Messages",
    message: "Message",
    menu: "Command menu",
    inline: "Share a poem in any chat",
    searching: "Writing…",
    noResults: "No results",
    send: "Send",
    reply: "Reply",
    cancelReply: "Cancel reply",
    ok: "OK",
    edited: "edited",
    via: "via",
    picture: "Picture",
    copied: "Copied",
    noAnswer: "Lingxi did not answer. Try again.",
    unheard: "Lingxi can't see this: reply to it or use a command",
    poll: "Poll",
    pollClosed: "Final results",
    votes: "Votes: ",
  },
};

const browserIsChinese = navigator.language.toLowerCase().startsWith("zh");
let language = localStorage.getItem("language") ?? (browserIsChinese ? "zh" : "en");

export const word = (key) => (WORDS[language] ?? WORDS.en)[key];

// The language that a Telegram app would report to the bot.
export function languageCode() {
  if (language !== "zh") return "en";
  return /^zh-(hant|tw|hk|mo)/i.test(navigator.language) ? "zh-hant" : "zh-hans";
}

export function switchLanguage() {
  language = language === "zh" ? "en" : "zh";
  localStorage.setItem("language", language);
}

export function translatePage() {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = word(node.dataset.text);
  for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = word(node.dataset.label);
}
