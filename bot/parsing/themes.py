"""What follows /themes, and what that does to a club's queue."""

import re
from dataclasses import dataclass

from bot import limits
from bot.domain.club import Club, Rhythm, Theme
from lingxi_core import InputError
from lingxi_core.readers import key, read_title
from lingxi_core.text.normalise import canonical

_WORDS = {
    word: meaning
    for meaning, words in {
        "daily": "daily 每日 每天",
        "weekly": "weekly 每周",
        "add": "add 添加 加",
        "remove": "remove delete 删除 删 去掉",
        "clear": "clear 清空",
    }.items()
    for word in words.split()
}
# These are orders even with no space after them.
_FIRST_WORD = re.compile(r"\s*([删刪]除|添加|清空|[^\s:：]+)[\s:：]*")
_NUMBERING = re.compile(
    r"(?:^|(?<=\s))(?:\d{1,3}\s*[.．、)）](?!\d)|[(（]\d{1,3}[)）]|[-*•·])"
    r"|^[一二三四五六七八九十]{1,3}[、.．]",
    re.MULTILINE,
)
_QUOTED = "《[^《》]*》|「[^「」]*」|『[^『』]*』|【[^【】]*】|“[^“”]*”"


@dataclass(frozen=True)
class Order:
    verb: str = "add"
    rhythm: Rhythm | None = None
    titles: tuple[str, ...] = ()
    # Of the themes to remove, as the list shows them.
    numbers: tuple[int, ...] = ()

    def applied(self, club: Club) -> Club:
        if self.verb == "add":
            return self._added(club)
        gone = self._listed(club) if self.verb == "clear" else self._named(club)
        return club.changed(themes=tuple(theme for theme in club.themes if theme not in gone))

    def _added(self, club: Club) -> Club:
        new = (Theme(title=title, rhythm=self.rhythm) for title in self.titles)
        queued = {canonical(theme.title): theme for theme in (*club.themes, *new)}
        if len(queued) > limits.THEMES_PER_CHAT:
            raise InputError("Up to {most} themes can be queued.", most=limits.THEMES_PER_CHAT)
        return club.changed(themes=tuple(queued.values()))

    def _listed(self, club: Club) -> list[Theme]:
        return club.themes_for(self.rhythm) if self.rhythm else list(club.themes)

    def _named(self, club: Club) -> list[Theme]:
        if self.numbers and not self.rhythm and all(map(club.themes_for, Rhythm)):
            raise InputError("There are two lists. Name the theme, or add daily or weekly.")
        known = {canonical(theme.title): theme for theme in club.themes}
        known |= {str(number): theme for number, theme in enumerate(self._listed(club), 1)}
        names = [*self.titles, *map(str, self.numbers)]
        if missing := [name for name in names if canonical(name) not in known]:
            raise InputError("{theme} is not among the themes.", theme=missing[0])
        return [known[canonical(name)] for name in names]


def read_order(text: str) -> Order:
    """A verb and a rhythm may come first, in either order."""
    verb, rhythm = None, None
    while (found := _FIRST_WORD.match(text)) and (meaning := _WORDS.get(key(found[1]))):
        if meaning in list(Rhythm) and not rhythm:
            rhythm = Rhythm(meaning)
        elif meaning not in list(Rhythm) and not verb:
            verb = meaning
        else:
            break
        text = text[found.end() :]
    if verb == "remove" and re.fullmatch(r"(?:\d{1,3}(?!\d)[\s,，、]*)+", text):
        return Order(verb, rhythm, numbers=tuple(map(int, re.findall(r"\d+", text))))
    titles = tuple(read_themes(text))
    # 清空的房间 must not clear the queue.
    if verb == "clear" and titles:
        raise InputError("To take one theme out, use remove. To queue this one, put it in 《》.")
    return Order(verb or "add", rhythm, titles)


def read_themes(text: str) -> list[str]:
    """With spaces, marks or lines between. A comma in a list of lines, or in quotes, stays."""
    text = _NUMBERING.sub("", text.strip())
    marks = "、；;/|" + ("" if "\n" in text else "，,。")
    words = re.findall(rf"{_QUOTED}|[^《》「」『』【】“”\s{marks}]+", text)
    return [read_title(word.rstrip("，,。")) for word in words if re.search(r"[^\W\d]", word)]
