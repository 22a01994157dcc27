"""Who wrote what, in a poem from a game."""

from collections.abc import Iterable

from markupsafe import Markup

from bot.domain.authors import Author
from bot.domain.records import DAILY, SUBMITTED, Credit, Draft
from bot.i18n import N_, Texts
from bot.views.view import italic, lines, spaced

_SOURCES = {DAILY: N_("Theme of the day"), SUBMITTED: N_("A member's own")}


def game_name(_: Texts, kind: str) -> str:
    return _(_SOURCES.get(kind) or kind.capitalize())


def name_of(_: Texts, author: Author | None) -> str:
    return _("Lingxi") if author is None else author.name or _("Anon")


def signature(_: Texts, author: Author | None) -> str:
    name = name_of(_, author)
    return "— " + (_("{name}, from a hint", name=name) if author and author.hinted else name)


def verses(_: Texts, draft: Draft) -> list[tuple[str, str]]:
    """Each line with its signature, which is empty when one author wrote them all."""
    authors = draft.credit.authors if draft.credit else ()
    if len(set(authors)) < 2:
        return [(line, "") for line in draft.poem.lines]
    return [(line, signature(_, by)) for line, by in zip(draft.poem.lines, authors, strict=True)]


def signed(verses: Iterable[tuple[str, str]]) -> Markup:
    return lines(spaced(text, mark and italic(mark)) for text, mark in verses)


def names(_: Texts, authors: Iterable[Author | None]) -> str:
    return _(", ").join(dict.fromkeys(name_of(_, author) for author in authors))


def votes_label(_: Texts, count: int) -> str:
    return _("1 vote") if count == 1 else _("{count} votes", count=count)


def byline(_: Texts, credit: Credit) -> str:
    return f"{game_name(_, credit.game)} · {names(_, credit.authors)}"
