"""A message's content. A plain str is always shown as it stands; only Markup is markup."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from markupsafe import Markup, escape
from telegram import InlineKeyboardButton

from bot.domain.records import Tag

T = TypeVar("T")
Row = Sequence[InlineKeyboardButton]
# Of Telegram's 4,096 UTF-16 units, what the poems in a message may take.
PAGE_UNITS = 3500


@dataclass(frozen=True)
class View:
    text: str
    keyboard: Sequence[Row] = ()
    # With a photo or a document (its name and bytes), the text is the caption.
    photo: bytes | None = None
    document: tuple[str, bytes] | None = None
    # What is shown instead where a group allows no picture or file.
    in_words: "View | None" = None
    # Opens the reply box, with this sample in it.
    asks: str | None = None
    # Stored under the message's id in a group, where only a reply can answer it.
    tag: Tag = ()

    @property
    def plain(self) -> str:
        """The text as it reads, on one line."""
        return escape(self.text).striptags()


def bold(text: str) -> Markup:
    return Markup("<b>{}</b>").format(text)


def italic(text: str) -> Markup:
    return Markup("<i>{}</i>").format(text)


def code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(text)


def mention(user: int, name: str) -> Markup:
    return Markup('<a href="tg://user?id={}">{}</a>').format(user, name)


def spaced(*parts: str) -> Markup:
    return Markup(" ").join(filter(None, parts))


def lines(parts: Iterable[str]) -> Markup:
    return Markup("\n").join(parts)


def paragraphs(*parts: str | None) -> Markup:
    return Markup("\n\n").join(filter(None, parts))


def units(text: str) -> int:
    """A text's length as Telegram counts it."""
    return len(escape(text).unescape().encode("utf-16-le")) // 2


def packed(blocks: Iterable[T], size: Callable[[T], int], most: int) -> list[list[T]]:
    """In as few pages as hold them, each of one message and of `most` blocks at most."""
    pages: list[list[T]] = []
    for block in blocks:
        if not pages or len(pages[-1]) == most or sum(map(size, [*pages[-1], block])) > PAGE_UNITS:
            pages.append([])
        pages[-1].append(block)
    return pages


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip(" /") + "…"


def rows(items: Sequence[T], width: int) -> list[Sequence[T]]:
    return [items[start : start + width] for start in range(0, len(items), width)]


def page_turns(
    page: int, pages: int, turn: Callable[[str, int], InlineKeyboardButton]
) -> list[Row]:
    """`turn` makes the button with this label for that page."""
    others = ((f"‹ {page}/{pages}", page - 1), (f"{page + 2}/{pages} ›", page + 1))
    return rows([turn(label, other) for label, other in others if 0 <= other < pages], 2)


def ticked(label: str, chosen: bool) -> str:
    return f"✓ {label}" if chosen else label
