"""What a plain message means: small talk, a wish for a poem, or else a title."""

import re
from enum import Enum, auto

from bot.parsing.commands import simplified
from lingxi_core.text.normalise import canonical


class Talk(Enum):
    GREETING = auto()
    THANKS = auto()
    HELP = auto()
    AGAIN = auto()
    CANCEL = auto()


_TALK = {
    Talk.GREETING: "(你好|您好|嗨|哈[喽啰罗]|在吗|早上好|晚上好|hi|hello|hey)(灵犀|lingxi|there)?",
    Talk.THANKS: "谢谢[你您]?|多谢|感谢你|thanks|thankyou",
    Talk.HELP: "帮助|怎么[用玩]|你能做什么|你会什么|help",
    Talk.AGAIN: "(再[来写]一?首|换一首|重写)吧?|again",
    Talk.CANCEL: "取消|算了|cancel",
}
_ASK = (
    r"(?:(?:你好|灵犀)[,，]?\s*){0,2}(?:请|麻烦)?你?(?:能不能|可不可以|可以|能)?"
    r"(?:[帮给为替]我|帮忙)?"
)
_ONE = r"一?[首篇]"
_POEM = r"(?:现代|抒情|爱?情|小|短|长|[\d一二两三四五六七八九十]{1,3}行)?诗歌?"
_COURTESY = r"好吗|好不好|可以吗|吧|吗|呗|谢谢[你您啦]?|多谢"
_END = rf"(?:[,，]?(?:{_COURTESY})){{0,2}}[\s。.!！?？~～]*"
_WISHES = [
    re.compile(pattern + _END, re.IGNORECASE)
    for pattern in (
        rf"{_ASK}[以用](?P<title>.+?)为(?:题目?|主题|标题)[,，]?{_ASK}[写作来](?:{_ONE})?{_POEM}",
        rf"{_ASK}(?:[写作来]|我?[想要]+)一?[首篇个](?:关于|有关|描写|题为)?(?P<title>.+?)的{_POEM}"
        r"(?:[,，][^,，]{1,12})?",
        rf"{_ASK}写(?:关于|有关)(?P<title>.+?)的{_POEM}",
        rf"{_ASK}[写作来]{_ONE}藏头诗[\s:：,，]*(?P<acrostic>.+?)",
        rf"{_ASK}[写作来]{_ONE}{_POEM}[\s:：,，]*关于(?P<title>.+?)的?",
        rf"{_ASK}[写作来]{_ONE}{_POEM}[\s:：,，]*(?:(?:题目|主题|标题)[是为叫:：])?(?P<title>.*?)",
        rf"{_ASK}[给为]我?的?(?P<title>.+?)[写作]{_ONE}{_POEM}",
        rf"请?[帮给]我写{_POEM}(?P<title>)",
        rf"{_ASK}写一?首(?P<title>.+?)",
        r"(?:please )?write (?:me )?a poem(?: (?:about|on|called|titled))?\s*(?P<title>.*?)",
    )
]
# No wish is this long, and the patterns need not backtrack over a whole message.
_LONGEST_WISH = 120


def small_talk(text: str) -> Talk | None:
    words = re.sub(r"[^\w《》]|(?<=.)[呀啊哇啦]", "", canonical(text).lower())
    return next((talk for talk, pattern in _TALK.items() if re.fullmatch(pattern, words)), None)


def wished_for(text: str) -> dict[str, str]:
    """The title in 帮我写一首关于秋天的诗, as it was typed. Other text is its own title."""
    if len(text) <= _LONGEST_WISH:
        plain = simplified(text)
        for wish in _WISHES:
            if (found := wish.fullmatch(plain)) and found.lastgroup:
                start, end = found.span(found.lastgroup)
                name = text[start:end]
                return {"title": "", found.lastgroup: "" if name in ("吧", "吗", "嗎") else name}
    return {"title": text}
