"""Members' own poems, as they type them."""

import re
from collections.abc import Sequence

from lingxi_core import InputError, limits
from lingxi_core.readers import read_lines
from lingxi_core.text.lyrics import with_title
from lingxi_core.text.normalise import ANY_HAN, canonical, unwrap

_NAMED = re.compile(r"(《[^《》]+》|【[^【】]+】)|(?:题目|題目|标题|標題)[:：](.+)")
_CONTACT = re.compile(
    r"https?://|tg://|www\.|[a-z\d]\.(?:com|cn|net|org|me|io|cc|top|xyz|vip)(?![a-z])|@[a-z]\w{3}"
    r"|[a-z\d]\.[a-z]{2,}/|\d{9}|\d{3}[ -]\d{4}[ -]\d{4}",
    re.ASCII,
)


def read_poem(text: str, guesses_title: bool) -> tuple[str, tuple[str, ...]]:
    """Its title, if it has one, and its lines as they were typed.

    A first line is the title if it is marked as one. With `guesses_title`, it is also if it is
    short and stands alone above a stanza.
    """
    lines = tuple(line.rstrip() for line in read_lines(text, "text"))
    refuse_contacts(*lines)
    title, rest = _marked_title(lines)
    if not title and guesses_title:
        title, rest = with_title(lines)
    if not title or len(title := unwrap(title)) > limits.TITLE_CHARS:
        return "", lines
    return title, tuple(rest[1:] if not rest[0] else rest)


def refuse_contacts(*lines: str) -> None:
    if _CONTACT.search(canonical("\n".join(lines)).lower()):
        raise InputError("A poem here cannot hold a link, an @name or a phone number.")


def is_a_poem(lines: Sequence[str]) -> bool:
    return sum(bool(ANY_HAN.search(canonical(line))) for line in lines) >= limits.MIN_LINES


def _marked_title(lines: Sequence[str]) -> tuple[str, Sequence[str]]:
    found = _NAMED.fullmatch(lines[0].strip()) if len(lines) > 1 else None
    return (found[1] or found[2], lines[1:]) if found else ("", lines)
