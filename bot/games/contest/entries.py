"""Poems that are handed in privately, and set so that none stands out."""

import re
import unicodedata
from functools import lru_cache

from bot.games.rules import Refused
from bot.i18n import N_
from bot.parsing.poems import is_a_poem, read_poem
from bot.views.view import units
from lingxi_core.text import conversion
from lingxi_core.text.normalise import canonical

# Three of the longest fit in a message.
ENTRY_UNITS, ENTRY_LINES = 1000, 60
_WIDE = str.maketrans(",;:?!()", "，；：？！（）")
_PAIRS = dict(zip("》〉”’」』】）", "《〈“‘「『【（", strict=True))


def read_entry(text: str, theme: str, as_typed: bool) -> tuple[str, tuple[str, ...]]:
    """Its title and its lines. Where titles are not shown, a line in doubt stays a line."""
    title, lines = read_poem(text, guesses_title=as_typed)
    if not title and lines[1:2] == ("",) and canonical(lines[0].strip()) == canonical(theme):
        title, lines = lines[0].strip(), lines[2:]
    if not is_a_poem(lines):
        raise Refused(N_("A poem needs at least two lines in Chinese. Send them in one message."))
    # Setting it alike can lengthen it: ㍿ becomes four characters.
    size = max(units("\n".join(each)) for each in (lines, set_alike(lines, traditional=False)))
    if size > ENTRY_UNITS or sum(map(bool, lines)) > ENTRY_LINES:
        raise Refused(
            N_("An entry can have up to {lines} lines and {most} characters."),
            lines=ENTRY_LINES, most=ENTRY_UNITS,
        )  # fmt: skip
    return title, lines


# Every vote and every turn of a page needs all the entries, and a conversion is slow.
@lru_cache(maxsize=1000)
def set_alike(verses: tuple[str, ...], traditional: bool) -> tuple[str, ...]:
    """In one script, with no indent, and with no mark or emoji at a line's end."""
    plain = [_without_last_marks(" ".join(canonical(v).translate(_WIDE).split())) for v in verses]
    return tuple(map(conversion.traditional, plain) if traditional else plain)


def _without_last_marks(verse: str) -> str:
    while verse and unicodedata.category(verse[-1])[0] not in "LN":
        verse, mark = verse[:-1], verse[-1]
        if mark in _PAIRS or mark in "\"'":
            before, opener, after = verse.rpartition(_PAIRS.get(mark, mark))
            verse = before + after if opener else verse
    return re.sub(r"\.{3,}", "……", re.sub("(?<=[，；：？！。]) ", "", verse))
